import { type Html, html } from "../html.js";

export const STYLE: Html = html`<style>
  :root { color-scheme: light dark; --ink: light-dark(#1b2430, #e6eaf0); --faint: light-dark(#5b6675, #9aa5b4);
    --rule: light-dark(#e2e6ec, #2d3542); --sheet: light-dark(#fff, #1a202a); --alarm: light-dark(#b3163c, #ff7d9b);
    --right: light-dark(#2f8f83, #3aa99b); --failed: #f0a93b }
  * { box-sizing: border-box; print-color-adjust: exact }
  body { margin: 0; font: 14px/1.5 system-ui, sans-serif; color: var(--ink); background: light-dark(#f5f6f8, #11151c) }
  main { max-width: 1240px; margin: auto; padding: 32px 20px 80px }
  h1 { margin: 0; font-size: 26px } h2 { margin: 36px 0 8px; font-size: 18px } p { max-width: 110ch; margin: 4px 0 12px }
  .note { color: var(--faint) } .alarm { color: var(--alarm); font-weight: 600 }
  .sheet, .card { border: 1px solid var(--rule); border-radius: 8px; background: var(--sheet) } .sheet { overflow-x: auto }
  .cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(250px, 1fr)); gap: 12px; margin-top: 20px }
  .card { padding: 14px 16px; overflow-wrap: anywhere } .card h2 { margin: 0; font-size: 14px } .card b { font-size: 32px }
  .card p { margin: 8px 0 0; color: var(--faint) }
  .legend { display: flex; flex-wrap: wrap; gap: 4px 20px; padding: 0; list-style: none; color: var(--faint) }
  .legend li { display: flex; gap: 6px; align-items: center }
  table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
  th, td { padding: 7px 12px; text-align: left } tbody tr { border-top: 1px solid var(--rule) }
  thead th { color: var(--faint); font-size: 12px; vertical-align: bottom } tbody th { font-weight: 500; min-width: 120px }
  .figure { text-align: right }
  .plot div { display: flex; gap: 10px; align-items: center; font-size: 13px; white-space: nowrap }
  .plot .bar { flex: 1; min-width: 56px } .plot .bar + span { width: 15ch }
  .bar { display: flex; gap: 1px; height: 10px; border-radius: 3px; overflow: hidden } .bar i { min-width: 3px }
  .right { background: var(--right) } .failed { background: var(--failed); color: #3d2600 }
  .wrong { background: #c81e4b; color: #fff } .error { background: #6d55c7; color: #fff } .excluded { background: var(--rule) }
  .interval { flex: none; width: 130px; height: 24px; color: var(--faint); fill: currentColor; stroke: currentColor; stroke-width: 2 }
  .gain { color: var(--right) } .loss { color: var(--alarm) }
  .axis { stroke: var(--rule); stroke-width: 1 } .zero { stroke: var(--faint); stroke-width: 1 }
  .mark { display: inline-block; width: 11px; height: 16px; border-radius: 2px; font: 700 11px/16px system-ui, sans-serif;
    text-align: center; text-decoration: none; vertical-align: middle }
  .grids { display: flex; flex-wrap: wrap; gap: 20px 40px; padding: 16px } figure { margin: 0 } figcaption { font-weight: 600 }
  .grid { width: auto; font-size: 12px } .grid tbody tr { border: 0 } .grid td { padding: 1px 2px; white-space: nowrap }
  .grid th { padding: 0 } .grid tbody th { min-width: 0; padding-right: 10px; white-space: nowrap } .grid .mark { margin-right: 1px }
  .grid thead th { text-align: center; font-weight: 400 } .grid thead span { writing-mode: vertical-rl; rotate: 180deg; white-space: nowrap }
  details { padding: 8px 14px; overflow-wrap: anywhere } details + details { border-top: 1px solid var(--rule) } summary { cursor: pointer }
  details ul { margin: 0; padding: 0; list-style: none } details li { margin: 8px 0; padding: 4px 12px; border-left: 3px solid var(--rule) }
  details li:target { border-color: var(--failed); background: #f0a93b22; scroll-margin: 120px }
  pre { margin: 4px 0; white-space: pre-wrap } pre, code { font-size: 12px } code { display: block; color: var(--faint); user-select: all }
</style>`;
