// The browser's own functions, taken before they are intercepted, so that our work is not counted as the app's.

export const nativeSetTimeout = setTimeout.bind(globalThis);
export const nativeClearTimeout = clearTimeout.bind(globalThis);
export const nativeRequestFrame = requestAnimationFrame.bind(globalThis);
const { postMessage: nativePost } = MessagePort.prototype;

export function inNextTask(callback: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = (): void => {
    port1.close();
    callback();
  };
  nativePost.call(port2, undefined);
}

export function intercept(
  owner: object,
  name: string,
  around: (call: (...args: unknown[]) => unknown, args: unknown[], self: object) => unknown,
): void {
  const apply = (original: () => unknown, self: object, args: unknown[]): unknown =>
    around((...given) => Reflect.apply(original, self, given), args, self);
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}
