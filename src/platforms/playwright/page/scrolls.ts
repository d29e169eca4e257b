// Whether scrolling may bring a list other rows. Trying it would cost every step on a long page a tenth of a second.

const LIST = "table, ul, ol, [role=table], [role=grid], [role=treegrid], [role=list], [role=feed]";

/** It may if it scrolls in a box of its own, keeps room for rows that it lacks, or is a feed. */
export function mayShowOthers(row: HTMLElement): boolean {
  const list = row.closest<HTMLElement>(LIST) ?? row.parentElement;
  if (!list) return false;
  if (list.matches("[role=feed], [aria-rowcount='-1']")) return true;
  const { length } = list.textContent;
  const filled = [...(row.parentElement?.children ?? [])].reduce(
    (sum, each) => sum + (each.textContent ? each.getBoundingClientRect().height : 0),
    0,
  );
  for (let at = row.parentElement; at && at.textContent.trim().length <= length; at = at.parentElement) {
    if (at.scrollHeight > at.clientHeight + row.offsetHeight && /auto|scroll/.test(getComputedStyle(at).overflowY))
      return true;
    if (at.scrollHeight > filled + innerHeight) return true;
  }
  return false;
}
