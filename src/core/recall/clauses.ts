// Telling a value from a value with a further request attached. When in doubt it is a request: a miss costs a model
// call, while a wrong hit does the wrong thing.

const NEGATION = /^(not?|never|don['’]t|do not|avoid|without|anything but|all but)\b/i;
const SENTENCE_BREAK = /(?<!\b(?:mr|mrs|ms|dr|prof|st|mt|vs))[.?!]\s+\S|[;\n。；]/i;
const JOINER = /\b(then|also|if|unless|otherwise|but|except|afterwards?|instead|because|provided|whenever)\b/i;
/** "and" or a comma, followed by what reads as a verb and its object. */
const VERB_AND_OBJECT =
  /(?:\b(?:and|or|plus|before|after|while)|[,&]|\s[-–—])\s+\S+\s+(?:the|an?|my|our|their|his|her|its?|me|us|him|them|all|any|every|this|that|these|those|out)\b/i;
/** The same, told by letter case: names go on in capitals. */
const LOWER_CASE_TAIL = /(?:\b(?:and|AND)\s+\p{Ll}+\s+\S|[\p{Lu}\d]\S*(?:,|\s+and)\s+\p{Ll}{3,}(?:\s|$))/u;

/** Whether words that stand where a value should, without quotes, say more than a value. */
export function holdsClause(value: string): boolean {
  return [NEGATION, SENTENCE_BREAK, JOINER, VERB_AND_OBJECT, LOWER_CASE_TAIL].some((sign) => sign.test(value));
}
