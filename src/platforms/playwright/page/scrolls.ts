// Whether a list's shape says that scrolling may swap its rows for others.

const LIST = "table, ul, ol, [role=table], [role=grid], [role=treegrid], [role=list], [role=feed]";
/** No window on a list holds so many rows, so there are no gaps between them to look for. */
const MAX_MEASURED = 500;

export function listOf(row: HTMLElement): HTMLElement {
  return row.closest<HTMLElement>(LIST) ?? row.parentElement ?? row;
}

/** It may if it scrolls in a box of its own, keeps room for rows that it lacks, or is a feed. */
export function mayShowOthers(row: HTMLElement): boolean {
  const list = listOf(row);
  if (list.matches("[role=feed], [aria-rowcount='-1']")) return true;
  const { length } = list.textContent;
  const filled = filledBy([...(row.parentElement?.children ?? [])]);
  for (let at = row.parentElement; at && at.textContent.trim().length <= length; at = at.parentElement) {
    if (at.scrollHeight > at.clientHeight + row.offsetHeight && /auto|scroll/.test(getComputedStyle(at).overflowY))
      return true;
    if (at.scrollHeight > filled + innerHeight) return true;
  }
  return false;
}

/** The height that the rows take up, less that of empty ones, which only keep room. */
function filledBy(rows: Element[]): number {
  const hasText = (row: Element): boolean => row.textContent !== "";
  if (rows.length <= MAX_MEASURED)
    return rows.filter(hasText).reduce((sum, row) => sum + row.getBoundingClientRect().height, 0);
  const [first, last] = [rows.find(hasText), rows.findLast(hasText)].map((row) => row?.getBoundingClientRect());
  return first && last ? last.bottom - first.top : 0;
}
