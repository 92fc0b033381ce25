/** Ends a call `failed`. Its message is for the model, and says what it can do next. */
export class CallFailure extends Error {
  override readonly name = "CallFailure";

  constructor(
    readonly code: string,
    sentence: string,
  ) {
    super(sentence);
  }
}

/** The end of every sentence about a request that was sent and not answered properly. */
export const MAY_HAVE_ACTED = "It may have taken effect, so check before you call it again.";
