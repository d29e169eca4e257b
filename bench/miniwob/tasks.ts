// The scripted episodes: for each task type, one for each form that its instruction takes, and two at most.
import type { Values } from "../apps/app.js";
import type { Gesture } from "../apps/stand-in.js";

export interface Episode {
  /** The instruction, with a slot for each value. `{0}` is a leading zero and `{th}` an ordinal ending: the goal omits both. */
  says: string;
  /** `shown` gives the text or value of an element, as a model would read it off the screen. */
  gestures(values: Values, shown: (selector: string) => Promise<string>): Gesture[] | Promise<Gesture[]>;
}

const click = (selector: string): Gesture => ["click", selector];
const text = (selector: string, words: string | undefined): string => `${selector}:text-is(${JSON.stringify(words)})`;
const SUBMIT = click("#area .secondary-action");
const episode = (says: string, gestures: Episode["gestures"]): Episode[] => [{ says, gestures }];

const button = episode('Click on the "{label}" button.', ({ label }) => [click(text("#area button", label))]);
const buttonOne = episode("Click button ONE.", () => [click("#subbtn")]);
const collapsible = episode("Expand the section below and click submit.", () => [click("#area h3"), click("#subbtn")]);
const enterText = episode('Enter "{text}" into the text field and press Submit.', ({ text = "" }) => [
  ["fill", "#tt", text],
  SUBMIT,
]);
const login = episode(
  'Enter the username "{username}" and the password "{password}" into the text fields and press login.',
  ({ username = "" }) => [["fill", "#username", username], ["fill", "#password", "{password}"], SUBMIT],
);
const movies = episode("Search for {genre} movies directed by {director} from year {year}.", (values) => [
  ...Object.entries(values).map(([name, value]): Gesture => ["fill", `#area tr:has-text("${name}") input`, value]),
  click(".final"),
]);

const mail = (sender: string | undefined): string => `#main .email-thread:has(${text(".email-sender", sender)})`;
const star = episode("Find the email by {sender} and click the star icon to mark it as important.", ({ sender }) => [
  click(`${mail(sender)} .star`),
]);
const reply = episode(
  'Find the email by {sender} and reply to them with the text "{text}".',
  ({ sender, text = "" }) => [
    click(`${mail(sender)} .email-sender`),
    click(".email-reply"),
    ["fill", "#reply-text", text],
    click("#send-reply"),
  ],
);
const recased = (which: "upper" | "lower"): Episode[] =>
  episode(`Type "{text}" in all ${which} case letters in the text input and press Submit.`, ({ text = "" }) => [
    ["fill", "#tt", which === "upper" ? text.toUpperCase() : text.toLowerCase()],
    SUBMIT,
  ]);

const dayOf = (month: number, ...turns: Gesture[]): Episode[] =>
  episode(`Select ${month}/{0}{day}/2016 as the date and hit submit.`, ({ day }) => [
    click("#datepicker"),
    ...turns,
    click(text(".ui-datepicker a", day)),
    SUBMIT,
  ]);
const checkboxes = episode("Select {items} and click Submit.", ({ items = "" }) => [
  ...items.split(", ").map((item) => click(`${text("label", item)} input`)),
  SUBMIT,
]);

async function copy(from: string, to: string, shown: (selector: string) => Promise<string>): Promise<Gesture[]> {
  return [["read", from, "text"], ["fill", to, await shown(from)], SUBMIT];
}

export const TASKS: Record<string, Episode[]> = {
  "choose-date-easy": dayOf(12),
  "choose-date-medium": [...dayOf(12), ...dayOf(11, click(".ui-datepicker-prev"))],
  "choose-list": episode("Select {item} from the list and click Submit.", ({ item = "" }) => [
    ["select", "#options", item],
    SUBMIT,
  ]),
  "click-button": button,
  "click-button-sequence": episode("Click button ONE, then click button TWO.", () => [
    click("#subbtn"),
    click("#subbtn2"),
  ]),
  "click-checkboxes": checkboxes,
  "click-checkboxes-large": checkboxes,
  "click-checkboxes-transfer": checkboxes,
  "click-collapsible": collapsible,
  "click-collapsible-nodelay": collapsible,
  "click-dialog": episode('Close the dialog box by clicking the "x".', () => [click(".ui-dialog-titlebar-close")]),
  "click-dialog-2": [
    ...episode('Click the button in the dialog box labeled "x".', () => [click(".ui-dialog-titlebar-close")]),
    ...episode('Click the button in the dialog box labeled "{label}".', ({ label }) => [
      click(text(".ui-dialog button", label)),
    ]),
  ],
  "click-link": episode('Click on the link "{word}".', ({ word }) => [click(text(".alink", word))]),
  "click-option": episode("Select {option} and click Submit.", ({ option }) => [
    click(`${text("label", option)} input`),
    SUBMIT,
  ]),
  "click-tab": episode("Click on {tab}.", ({ tab }) => [click(text("#area a", tab))]),
  "click-tab-2-easy": episode('Switch between the tabs to find and click on the link "{word}".', ({ word }) => [
    click(text(".alink", word)),
  ]),
  "click-test": episode("Click the button.", () => [click("#subbtn")]),
  "click-test-2": buttonOne,
  "click-test-transfer": buttonOne,
  "copy-paste": episode(
    "Copy the text in the textarea below, paste it into the textbox and press Submit.",
    (_, shown) => copy("#to-copy", "#answer-input", shown),
  ),
  "copy-paste-2": episode(
    "Copy the text from the {n}{th} text area below and paste it into the text input, then press Submit.",
    ({ n }, shown) => copy(`#text-${n}`, "#answer-input", shown),
  ),
  "drag-box": episode("Drag the smaller box so that it is completely inside the larger box.", () => [
    ["drag", "#draggableSmall", "#draggableLarge"],
    SUBMIT,
  ]),
  "email-inbox-delete": episode("Find the email by {sender} and click the trash icon to delete it.", ({ sender }) => [
    click(`${mail(sender)} .trash`),
  ]),
  "email-inbox-forward": episode(
    "Find the email by {sender} and forward that email to {to}.",
    ({ sender, to = "" }) => [
      click(`${mail(sender)} .email-sender`),
      click(".email-forward"),
      ["fill", ".forward-sender", to],
      click("#send-forward"),
    ],
  ),
  "email-inbox-important": star,
  "email-inbox-reply": reply,
  "email-inbox-star-reply": [...star, ...reply],
  "enter-date": episode("Enter {month}/{day}/{year} as the date and hit submit.", ({ month, day, year }) => [
    ["fill", "#tt", `${year}-${month}-${day}`],
    SUBMIT,
  ]),
  "enter-password": episode('Enter the password "{password}" into both text fields and press submit.', () => [
    ["fill", "#password", "{password}"],
    ["fill", "#verify", "{password}"],
    SUBMIT,
  ]),
  "enter-text": enterText,
  "enter-text-2": [...recased("upper"), ...recased("lower")],
  "enter-text-dynamic": enterText,
  "enter-time": episode("Enter {time} as the time and press submit.", ({ time }) => [
    ["fill", "#tt", new Date(`1 Jan 2000 ${time}`).toTimeString().slice(0, 5)],
    SUBMIT,
  ]),
  "focus-text": episode("Focus into the textbox.", () => [click("#tt")]),
  "focus-text-2": episode("Focus into the {n}{th} input textbox.", ({ n }) => [click(`#tt${n}`)]),
  "form-sequence-2": episode(
    'Check the {radio}{th} radio button and enter the number "{number}" into the {box}{th} textbox.',
    ({ radio, number = "", box }) => [click(`[value="${radio}"]`), ["fill", `#input-${box}`, number], SUBMIT],
  ),
  "form-sequence-3": episode(
    'Choose {height} from the dropdown, then click the button labeled "{label}".',
    ({ height, label }) => [
      click(".selectric .button"),
      click(text(".selectric-items li", height)),
      click(text("#area button", label)),
    ],
  ),
  "highlight-text": episode("Highlight the text in the paragraph below and click submit.", () => [
    ["tripleClick", "#randomText"],
    SUBMIT,
  ]),
  "login-user": login,
  "multi-orderings": movies,
  "read-table": episode("Enter the value of {key} into the text field and press Submit.", ({ key }, shown) =>
    copy(`${text("td", key)} + td`, "#tt", shown),
  ),
  "text-transform": episode("Type the text below into the text field and press Submit.", (_, shown) =>
    copy("#captcha", "#tt", shown),
  ),
  "unicode-test": button,
  "use-spinner": episode("Select {number} with the spinner and hit Submit.", ({ number = "" }) => [
    ["fill", "#spinner", number],
    SUBMIT,
  ]),
};
