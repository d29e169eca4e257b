/** One check of a conformance suite, for any test framework. `run` rejects if the implementation fails it. */
export interface ConformanceCase {
  name: string;
  /** Why the implementation cannot pass it. Then `run` does nothing. */
  skip?: string;
  run(): Promise<void>;
}
