// The pill's window on macOS, in JavaScript for Automation. See window-view.ts for what it reads.
// biome-ignore lint/suspicious/noExplicitAny: the Objective-C bridge has no types
declare const $: any, ObjC: { import(framework: string): void };

const HEIGHT = 32;
const PADDING = 16;
const BORDERLESS_AND_NOT_ACTIVATING = 1 << 7;
const ON_EVERY_SPACE_AND_OVER_FULL_SCREEN = 1 | (1 << 8);
const STATUS_LEVEL = 25;
const ACCESSORY_APP = 1;
const BUFFERED = 2;

ObjC.import("Cocoa");
$.NSApplication.sharedApplication.setActivationPolicy(ACCESSORY_APP);
const panel = $.NSPanel.alloc.initWithContentRectStyleMaskBackingDefer(
  $.NSMakeRect(0, 0, HEIGHT, HEIGHT),
  BORDERLESS_AND_NOT_ACTIVATING,
  BUFFERED,
  false,
);
panel.level = STATUS_LEVEL;
panel.collectionBehavior = ON_EVERY_SPACE_AND_OVER_FULL_SCREEN;
panel.ignoresMouseEvents = true;
panel.hidesOnDeactivate = false;
panel.backgroundColor = $.NSColor.blackColor;
const label = $.NSTextField.labelWithString("");
panel.contentView.addSubview(label);

function show(colour: string, hex: string): void {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255);
  label.textColor = $.NSColor.colorWithRedGreenBlueAlpha(red, green, blue, 1);
  label.stringValue = `\u25cf  ${decodeURIComponent(hex.replace(/../g, "%$&"))}`;
  const text = label.fittingSize;
  label.frame = $.NSMakeRect(PADDING, (HEIGHT - text.height) / 2, text.width, text.height);
  const { origin, size } = $.NSScreen.mainScreen.visibleFrame;
  const width = text.width + 2 * PADDING;
  const [x, y] = [origin.x + (size.width - width) / 2, origin.y + size.height - HEIGHT - 8];
  panel.setFrameDisplay($.NSMakeRect(x, y, width, HEIGHT), true);
  // The bridge calls a method that has no arguments when it is read.
  Reflect.get(panel, "orderFrontRegardless");
}

for (let unread = ""; ;) {
  const data = $.NSFileHandle.fileHandleWithStandardInput.availableData;
  if (Number(data.length) === 0) break;
  const lines = (unread + $.NSString.alloc.initWithDataEncoding(data, $.NSUTF8StringEncoding).js).split("\n");
  unread = lines.pop() ?? "";
  for (const [colour, hex] of lines.map((line) => line.split(" "))) {
    if (colour && hex) show(colour, hex);
    else panel.orderOut($());
    $.NSRunLoop.currentRunLoop.runUntilDate($.NSDate.dateWithTimeIntervalSinceNow(0.01));
    $.NSFileHandle.fileHandleWithStandardOutput.writeData($("drawn\n").dataUsingEncoding($.NSUTF8StringEncoding));
  }
}

export {};
