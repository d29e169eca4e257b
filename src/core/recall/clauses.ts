// Telling a value from a value with a further request attached. When in doubt it is a request: a miss costs a model
// call, while a wrong hit does the wrong thing.

/** A pattern for any of these as whole words, in any alphabet. */
function anyOf(words: string): string {
  return String.raw`(?<![\p{L}\p{M}\p{N}])(?:${words.trim().split(/\s+/).join("|").replaceAll("_", "\\s+")})(?![\p{L}\p{M}\p{N}])`;
}

const NEGATIONS = anyOf(
  `no not never don['’]t do_not avoid without anything_but all_but none nothing nobody nowhere neither
  nicht nie niemals kein keine ne nunca não non не нет لا`,
);
const JOINERS = anyOf(`
  then also if unless otherwise but except excluding afterwards? instead because provided providing assuming whenever
  although whether so_that as_long_as as_soon_as as_well_as in_case rather_than other_than followed_by
  though whilst despite besides regardless depending_on apart_from aside_from or_else wherever where_possible
  in_order_to on_condition in_the_event mak(?:e|ing)_sure be_sure by_the_way in_addition additionally meanwhile
  ואז אם אבל daarna tenzij behalve sonra eğer kemudian jika kecuali potem jeśli
  затем потом если кроме иначе но ثم إذا لكن फिर अगर लेकिन 그리고 그다음 만약 하지만`);
/** Only in lower case: names and titles have them too. */
const QUIET_JOINERS = anyOf(`
  without until till when once twice while dann danach wenn falls aber außer sonst nicht ohne puis ensuite sauf sinon mais sans si
  luego después pero excepto depois então exceto не без nor upon minus subject_to using via avoiding ignoring skipping
  ensuring (?:sort|order|filter|group)ed_by quand lorsque cuando quando poi tranne senza когда`);
/** "that is not paid" describes a thing, and "not Globex" changes the request. */
const INNER_NEGATION = String.raw`(?<!\b(?:that|which|who|is|are|was|were|do|does)\s+)${anyOf("not never nothing [dD]on['’]t [dD]o_not")}`;
const UNSPACED_JOINERS =
  "然后|然後|并且|並且|并(?=.{2})|如果|但是|除非|除了|之后|不要|接着|顺便|そして|それから|もし|てから|ただし|ないで|以外|แล้ว|ถ้า";
const LINKS = String.raw`(?:${anyOf("and or plus before after while")}|[,:&+(]|\s(?:[-=]>|[-–—/→|]))`;
const OBJECTS = anyOf(
  "the an? my our their his her its? me us him them all any every everything this that these those out",
);
const SUBJECTS = anyOf("i you we he she they it");
/** Verbs that are seldom anything else, so that they need no object to show a request. */
const COMMANDS = anyOf(`
  add approve call cancel close confirm create delete disable download edit enable exit forward leave log_out logout
  notify pay publish quit refresh refund reject reload remove rename reply restart save send sign_out signout submit
  tell unsubscribe upload verify archive buy checkout check_out export install print reboot repeat stop uninstall`);
/** What follows "and" inside a value, as in "L and above", "Llama and other models" or "start and end of May". */
const NO_VERBS = anyOf(String.raw`
  other others above below over under up older newer later earlier more less higher lower larger smaller small medium
  large extra black white red green blue (?!dispose|approve)\p{L}+_of`);
const DAY = anyOf(String.raw`
  today tomorrow tonight noon midday midnight (?:mon|tues|wednes|thurs|fri|satur|sun)day
  \d\d?(?::\d\d)?\s*[ap]\.?m\.? \d\d?:\d\d \d\d?\s*(?:o['’]clock|[uU]hr|h)`);
const SPAN = "(?:second|minute|hour|day|week|weekend|month|quarter|year|morning|afternoon|evening|night)s?";
const COUNT = String.raw`(?:\d+|an?|one|two|three|four|five|ten)`;
const WHEN_OR_HOW = anyOf(String.raw`
  today tomorrow tonight yesterday early later soon now asap ASAP again only too anyway for_(?:me|us) right_away ${COUNT}_times
  in_(?:cash|full|part|bulk|advance) by_(?:card|cheque|check|transfer|e?mail|post|phone|hand)
  \p{Ll}{2,}(?:ive|al|ate|ent|ant|ous|ful|ed|ing|ari|et|ck|ic|ct)ly
  (?:at|on|by|for|around|starting|next|every|um)_${DAY} (?:this|next|every)_${SPAN} (?:in|within)_${COUNT}_${SPAN}`);
const ANDS = anyOf("and AND und et y e и");
/** Not "of", which belongs to names. */
const PREPOSITIONS = anyOf(`
  at by as in on for with w/ @ from to into onto within during through throughout per over under off around across along
  against behind beside between beyond inside outside towards? like unlike since plus including starting no
  über mit für avec pour con para`);
/** "with less than 4 stars" and "from most to least" describe a thing. */
const DEGREES = anyOf("most least more less fewer (?:high|low)(?:est)?");
const CALENDAR = anyOf(`
  Jan(?:uary)? Feb(?:ruary)? Mar(?:ch)? Apr(?:il)? May June? July? Aug(?:ust)? Sep(?:tember)? Oct(?:ober)? Nov(?:ember)?
  Dec(?:ember)?`);
/** As in "Starbucks on Craig Street", and not "in March" or "in USD". */
const PLACE = String.raw`(?:at|in|on)\s+(?:the\s+)?(?!${CALENDAR})\p{Lu}\p{Ll}`;

const ITEM_JOINTS = new RegExp(String.raw`,\s|${ANDS}`, "gu");
/** Not that of a range, as in "4 or 5 stars" or "2020 or later", nor that of a description: "the shop or cafe where". */
const ORS = new RegExp(
  String.raw`${anyOf("or oder ou или")}(?!\s+${NO_VERBS}|(?<=\d or) \d+ \p{L}| \p{Ll}+ (?:where|which|who|that) )`,
  "gu",
);

const SIGNS = [
  new RegExp(`^${NEGATIONS}|${JOINERS}|${UNSPACED_JOINERS}`, "iu"),
  new RegExp(`${QUIET_JOINERS}|${INNER_NEGATION}`, "u"),
  // A sentence break
  /(?<!\b(?:mr|mrs|ms|dr|prof|st|mt|vs))[.?!…؟।]\s+\S|[;\n。；؛，！？]/i,
  /\p{Ll}{2}[.?!]\p{Lu}\p{Ll}+\s+\p{Ll}/u,
  // A link, and then a verb and its object, a subject, or a command
  new RegExp(String.raw`${LINKS}\s*(?:[^\s,&+(]+\s+${OBJECTS}|${SUBJECTS}\s|${COMMANDS})`, "iu"),
  new RegExp(String.raw`${anyOf("so since")}\s+${SUBJECTS}\s`, "iu"),
  /\b(?:before|after|prior to|along with)\s+\p{Ll}{2,}ing\b/u,
  // The same, told by letter case: names go on in capitals.
  new RegExp(String.raw`[\p{Lu}\d]\S{0,40}(?:,|\s+${ANDS})\s+(?!${NO_VERBS})\p{Ll}{3,}(?:\s|$)`, "u"),
  // "Acme tomorrow" and "acme at noon", but not "2020 or later"
  new RegExp(String.raw`(?<=\S)(?<!\b(?:and|or|the))\s+${WHEN_OR_HOW}$`, "u"),
];

/** Between fixed words these mostly describe a thing, as in "the route and driving time from". */
const SIGNS_AT_AN_END = [
  // "cats and print receipts" or "shoes and screenshot", but not "bars and drinks"
  new RegExp(String.raw`${ANDS}\s+(?!${NO_VERBS})\p{Ll}+(?:\s+\S|(?<!s|ing)$)`, "u"),
  // "Acme before noon"
  /\S\s+(?:before|after|prior to|should)\s/,
];

/** "acme in cash" or "Acme by PayPal": what follows a name says how to act on it. */
const ADJUNCT = new RegExp(String.raw`\S\s+(?!${PLACE})${PREPOSITIONS}\s+(?!${DEGREES})\S`, "u");
/** Beginnings that are no name, so that what follows only narrows them. */
const DESCRIPTIONS = [
  // "all drafts from Ann", "10% off on shoes"
  /^(?:(?:all|any|each|every)\s|\p{Sc}\d|\d+%)/iu,
  // "Tate art gallery in leeds"
  new RegExp(String.raw`^\p{Lu}\p{Ll}+\s+(?!${PREPOSITIONS}|${ORS.source})\p{Ll}`, "u"),
];

/** Where a value stands in its goal. */
export interface Setting {
  /** The word before it. */
  before?: string;
  /** The fixed word that ends it. */
  after?: string;
  isAtAnEnd: boolean;
}

/** Whether words that stand where a value should, without quotes, say more than a value. */
export function holdsClause(value: string, { before, after, isAtAnEnd }: Setting = { isAtAnEnd: true }): boolean {
  // In a text that is all capitals, they do not mark a name.
  const isShouted = !/\p{Ll}/u.test(value);
  const text = isShouted ? value.replace(/(?<=\s)\p{Lu}+/gu, (word) => word.toLowerCase()) : value;
  if ([...SIGNS, ...(isAtAnEnd ? SIGNS_AT_AN_END : [])].some((sign) => sign.test(text))) return true;
  const isName = !DESCRIPTIONS.some((start) => start.test(text) || start.test(`${before} `));
  return (isName && isAtAnEnd && ADJUNCT.test(text)) || listsItems(text, after);
}

/**
 * A comma or "and" may be part of one name. It joins several items once an item has been ended: by "or", or by the word
 * that ends the value itself. So "Ann, Bob" is a list before "and Cy", and "milk to my list and eggs" before "to my cart".
 */
function listsItems(value: string, after: string = ""): boolean {
  const marked = (text: string): string => text.replace(ITEM_JOINTS, " <and> ").replace(ORS, " <or> ").toLowerCase();
  const ending = marked(after).trim().replace("<or>", "<and>");
  const words = marked(value).split(/\s+/);
  const ended = words.findIndex((word) => word === "<or>" || word === ending);
  return ended > 0 && words.slice(ended).some((word) => word === "<and>" || word === "<or>");
}

/** Whether the word may join the items of a list. */
export function isJoint(word: string): boolean {
  return word.search(ITEM_JOINTS) === 0 || word.search(ORS) === 0;
}
