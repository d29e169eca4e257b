// Why going through a list did not end in one record.
import { PreactError } from "../errors.js";

export function listedTwice(): PreactError {
  return new PreactError("ambiguous", "the list holds that record more than once. Give values that fit only one.");
}

export function tooLong(problem: string): PreactError {
  return new PreactError("blocked", `${problem}. Have the task search or filter the list first.`);
}
