export interface Line {
  text: string;
  /** Of the dot, as `#rrggbb`. */
  colour: string;
}

/** Somewhere to draw the pill. */
export interface View {
  /** With no line, hides it. Resolves once the screen shows the change, and never rejects. */
  draw(line: Line | undefined): Promise<void>;
  close(): void;
}
