export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** What an executor sees. */
export interface Screen {
  /** The URL on the web; elsewhere, whatever names the current view. */
  location: string;
  size: { width: number; height: number };
  /** In reading order, parents before their children. */
  elements: ScreenElement[];
  /** The app in front, where `location` is not a URL. */
  app?: string;
}

export interface ScreenElement {
  /** Names the element in an action, until the next `observe`. */
  ref: string;
  /** ARIA's role names on every platform, with "text" for plain text and "generic" for a plain container. */
  role: string;
  name: string;
  box: Box;
  /** The `ref` of the nearest listed ancestor. */
  parent?: string;
  value?: string;
  checked?: boolean;
  disabled?: boolean;
  focused?: boolean;
  /** A tab, option or toggle button that is the chosen one. */
  selected?: boolean;
  /** A field that the app marks as wrongly filled in. */
  invalid?: boolean;
  /** A dialog that shuts out everything behind it. */
  modal?: boolean;
  /** The labels of a drop-down's choices. */
  options?: string[];
  /** Such as `id`, `name`, `href` and `class`. `type: "password"` marks a password field on every platform. */
  attributes?: Record<string, string>;
}
