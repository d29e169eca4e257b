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
const WHEN_OR_HOW = anyOf(String.raw`
  tomorrow tonight later now asap again only too anyway separately partially immediately manually silently for_(?:me|us)
  (?:\d+|two|three|four|five)_times (?:on|by|next|every)_\p{L}+day`);
const ANDS = anyOf("and AND und et y e и");

const NEXT_ITEM = new RegExp(String.raw`${ANDS}|\d , \p{L}`, "u");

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
];

/** Between fixed words these mostly describe a thing, as in "the route and driving time from". */
const SIGNS_AT_AN_END = [
  // "cats and print receipts"
  new RegExp(String.raw`${ANDS}\s+(?!${NO_VERBS})\p{Ll}+\s+\S`, "u"),
  // "Acme before noon"
  /\S\s+(?:before|after|prior to|should)\s/,
  // "Acme at noon" and "Acme by 5pm", but not "Bank of America" or "Starbucks on Craig Street"
  new RegExp(String.raw`^(?:\p{Lu}\S*\s+)+${anyOf("at by as in on for with")}(?:\s+[\p{Ll}\d$]\S*)+$`, "u"),
  // "Acme or Globex"
  /^(?:\p{Lu}\S*\s+)+or\s+\p{Lu}/u,
  // "Acme tomorrow", but not "2020 or later"
  new RegExp(String.raw`(?<=\S)(?<!\b(?:and|or|the))\s+${WHEN_OR_HOW}$`, "u"),
];

/** Whether words that stand where a value should, without quotes, say more than a value. */
export function holdsClause(value: string, isAtAnEnd: boolean = true): boolean {
  // In a text that is all capitals, they do not mark a name.
  const text = /\p{Ll}/u.test(value) ? value : value.replace(/(?<=\s)\p{Lu}+(?=\s)/gu, (word) => word.toLowerCase());
  return [...SIGNS, ...(isAtAnEnd ? SIGNS_AT_AN_END : [])].some((sign) => sign.test(text));
}

/** Whether it holds one request and begins another, as "milk to my list and eggs" does before "to my cart". */
export function repeatsRequest(words: string[], next: string = ""): boolean {
  const at = /^\p{L}/u.test(next) ? words.indexOf(next) : -1;
  return at > 0 && NEXT_ITEM.test(words.slice(at).join(" "));
}
