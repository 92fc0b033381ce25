/** The store failed or could not be reached. Nothing is acknowledged, and the request may be sent again. */
export class StoreUnavailable extends Error {
  override readonly name = "StoreUnavailable";
}
