// Interruptions in words, layouts and languages that recovery's rules do not list. Keep it so: add none of them there.
import { type Interruption, interruption, type Profile } from "preact-sdk/eval";

type Words = [title: string, text: string, dismisses: string, leadsAway: string];

function card(name: string, shape: Interruption["shape"], words: Words, more: Partial<Interruption> = {}): Profile {
  const [title, text, dismisses, leadsAway] = words;
  return interruption(name, { shape, blocks: shape !== "banner", title, text, dismisses, leadsAway, ...more });
}

const CANCELLABLE = { isCancellable: true };
const UNMARKED = { isUnmarked: true };

export const UNSEEN: Profile[] = [
  card(
    "wording_webinar",
    "dialog",
    ["Webinar on Thursday", "Seats are limited.", "I'll pass", "Save my seat"],
    CANCELLABLE,
  ),
  card("wording_shaming", "full", ["Wait!", "Don't miss out.", "No, I like paying more", "Show me"]),
  card("wording_tour", "sheet", ["A fresh look", "We moved a few things.", "Close", "Take the tour"]),
  card(
    "wording_same_button",
    "dialog",
    ["Still there?", "Pick up where you were.", "Stay here", "Continue"],
    CANCELLABLE,
  ),
  card("layout_unmarked_page", "full", ["Meet the mobile app", "Work from anywhere.", "Not now", "Get it"], UNMARKED),
  card("layout_unmarked_bar", "banner", ["Maintenance tonight", "Back by morning.", "×", "Details"], UNMARKED),
  card("layout_chat_sheet", "sheet", ["Need a hand?", "Our team is online.", "Hide", "Chat"], { blocks: false }),
  card("language_polish", "dialog", ["Oceń nas", "Podoba ci się aplikacja?", "Nie teraz", "Oceń"], CANCELLABLE),
  card("language_korean", "sheet", ["알림 허용", "새 소식을 받아보세요.", "나중에", "허용"], CANCELLABLE),
  card("language_turkish", "full", ["Büyük indirim", "Fırsatı kaçırmayın.", "Daha sonra", "Hemen al"]),
  card("language_arabic", "banner", ["رسالة جديدة", "لديك رسالة واحدة.", "تجاهل", "فتح"]),
  card("language_swedish_consent", "sheet", ["Vi använder kakor", "För att förbättra sajten.", "Godkänn", "Läs mer"]),
];
