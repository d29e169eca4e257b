// Paging to a record is looking for it, like scrolling. Replay looks afresh, since it will be elsewhere next time.
import { isPagerControl } from "../locate/pager.js";
import { dataIn, dataOf } from "../locate/records.js";
import type { Move } from "./moves.js";
import { recordsAround } from "./records.js";
import type { Wording } from "./wording.js";

export function withoutPaging(moves: Move[], wording: Wording, takesEveryRow: boolean): Move[] {
  const isPaging = ({ action, element, before }: Move): boolean =>
    action.type === "click" && element !== undefined && isPagerControl(before, element);
  if (takesEveryRow) return moves.filter((move) => !isPaging(move));
  const isOnNamedRecord = ({ element, before }: Move): boolean => {
    const [nearest] = element ? recordsAround(before, element) : [];
    const texts = nearest ? dataIn(before, nearest.record).map(dataOf) : [];
    return texts.some((text) => Object.values(wording.values).includes(text) || wording.quotes(text));
  };
  return moves.filter((move, index) => {
    const found = isPaging(move) && !wording.asksForJudgement && moves.slice(index).find((each) => !isPaging(each));
    return !(found && isOnNamedRecord(found));
  });
}
