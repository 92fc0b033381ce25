const KIB = 1024;
const MIB = 1024 * KIB;

/** Every stated limit. docs/reference/limits.md lists them for users. */
export const LIMITS = {
  manifestBytes: MIB,
  filesPerSkill: 1000,
  bytesPerSkill: 30 * MIB,
  requestBytes: 4 * MIB,
  /** Lambda answers at most 6 MiB, counted after the body has been escaped into its JSON envelope. */
  replyBytes: 6_200_000,
  /** A page of a list ends before its JSON is larger than this. Even in base64, that fits a reply. */
  pageBytes: 4_000_000,
  /** A brief list of approvals leaves out a value that is larger than this. */
  listedValueBytes: 128 * KIB,
  /** Of all the request bodies that the embedded host is still receiving. */
  bufferedBytes: 128 * MIB,
  bodySilenceSeconds: 10,
  /** The longest answers of today's models are under 1 MiB. */
  modelReplyBytes: 8 * MIB,
  /** Queued calls of one kind that the embedded host executes at once, unless SKILLGATE_MAX_WORKERS is set. */
  workersPerKind: 32,
  jsonDepth: 64,
  /** JSON values in one request, not counting those inside arguments, outputs and context. */
  fieldValues: 50_000,
  skillsPerWorkspace: 50_000,
  callsPerRun: 10_000,
  /** Keeps an approval, which lists them all, within one commit. */
  capabilitiesPerSkill: 64,
  heldPerKind: 256,
  definitionBytes: 256 * KIB,
  /** For checking one value against a JSON Schema, during which the process does nothing else. */
  schemaCheckSeconds: 1,
  schemaCheckBytes: 32 * MIB,
  /** The code that one schema may compile to. 256 KiB of ordinary properties makes about 3 million. */
  schemaCodeCharacters: 4_000_000,
  schemaCompileSeconds: 3,
  /** An inspection lists this many findings of one rule, and this many hosts or variables. */
  findingsOfOneKind: 100,
  inspectionNames: 1000,
  /** Of SARIF reports from other scanners. */
  resultsPerReport: 10_000,
  reportsPerVersion: 20,
  reportBytesPerVersion: 1.5 * MIB,
  fileReadBytes: MIB,
  descriptionForModels: 1024,
  commitBytes: 64 * KIB,
  proposalsPendingPerAgent: 100,
  autoPublishedPerAgent: 100,
  toolReplyBytes: MIB,
  /** An `http` tool runs within the API request, which API Gateway ends after 30 s. */
  toolSeconds: 20,
  /**
   * The longest that one worker spends on a call, since a Lambda ends at 15 minutes. Resumable work goes to a new
   * worker.
   */
  shiftSeconds: 14 * 60,
  stateMachineSeconds: 60 * 60,
  policiesPerWorkspace: 100,
  policyCharacters: 4096,
  /** For one page of a policy's trial on the past: the events read, and the matches named. */
  policyTrialEvents: 2000,
  policyTrialSamples: 20,
  /** For one evaluation of one policy. A step is about one operator. */
  policySteps: 100_000,
  /** The groups of all policies together. */
  policyGroupBytes: 8 * KIB,
  /** So that a synced folder's report fits one DynamoDB item. */
  skillsPerInstall: 2000,
  /** For each person, or each key that is no person's. */
  installsPerKey: 1000,
  /** The hosts of one shell, and its variables. */
  shellEntries: 32,
  shellCommandCharacters: 100_000,
  shellSeconds: 120,
  shellLongestSeconds: 3600,
  /** Of stdout and stderr together. */
  shellOutputBytes: 100_000,
  subagentDepth: 3,
  subscriptionsPerWorkspace: 50,
  /** For a receiver to answer a webhook. */
  deliverySeconds: 15,
  waitSeconds: 25,
  /** Their digests still fit in the 8 KB that CloudFront allows a URL. */
  blobsARequest: 100,
} as const;
