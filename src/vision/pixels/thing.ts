import type { ScreenElement } from "../../core/screen.js";

/** An element that has been made out in a picture. Its box is in the picture's pixels. */
export interface Thing extends Omit<ScreenElement, "ref" | "parent"> {
  children?: Thing[];
  /** The height of its tallest letter. */
  letters?: number;
}
