/** One check of a conformance suite, for any test framework. `run` rejects if the implementation fails it. */
export interface ConformanceCase {
  name: string;
  run(): Promise<void>;
}
