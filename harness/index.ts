export { type AdapterResult, defineFramework, type Framework } from '../frameworks/define.js';
export type { AgentJob, CallTool } from '../frameworks/types.js';
export { detectClaim } from '../ledger/claim/detect.js';
export { deriveLedger } from '../ledger/derive.js';
export type { CellFigures, Figures, Ledger } from '../ledger/figures/types.js';
export type { Expectation, Measure, Plan, Trace } from '../ledger/types.js';
export type {
  Problem as LedgerFinding,
  Verification as LedgerVerification,
  VerifyOptions as VerifyLedgerOptions,
} from '../ledger/verify/types.js';
export { verifyLedger } from '../ledger/verify/verify.js';
export { startRecorder } from '../recorder/recorder.js';
export type {
  Channel,
  ChannelOptions,
  DirectCall,
  Endpoint,
  Exchange,
  Fault,
  Message,
  Model,
  ModelAddress,
  ModelCall,
  ModelReply,
  ModelRequest,
  ModelSettings,
  Prices,
  Question,
  Recorder,
  RecorderOptions,
  Script,
  Wire,
} from '../recorder/types.js';
export { checkClaims } from './applications/claims/check.js';
export { claimVerifier } from './applications/claims/decide.js';
export { claimSpec } from './applications/claims/spec.js';
export type {
  CheckedClaim,
  Claim,
  ClaimContext,
  ClaimsOptions,
  ClaimsReport,
  Extractor,
  Reference,
} from './applications/claims/types.js';
export { deliberate } from './applications/deliberation/deliberate.js';
export { deliberationSpec } from './applications/deliberation/spec.js';
export type {
  DeliberateOptions,
  Deliberation,
  DeliberationContext,
  DeliberationRecord,
} from './applications/deliberation/types.js';
export { audit } from './audit/audit.js';
export type { AuditInput, AuditRequest } from './audit/request.js';
export type { AuditReport } from './audit/types.js';
export { type ErrorCode, MustfailError } from './base/error.js';
export type { Json, JsonObject } from './base/json.js';
export type { Random, Seed } from './base/random.js';
export { type TextOptions, withEncoding } from './base/text-file.js';
export type { Control } from './controls/types.js';
export type { Extent } from './findings/extent.js';
export type { Finding, Report } from './findings/finding.js';
export { createGate } from './gate/gate.js';
export { generateKeys, type Keys } from './gate/signing/keys.js';
export { checkReceipt, type ReceiptCheck, signOffReceipt, signReceipt } from './gate/signing/receipt.js';
export type { SignOffDecision } from './gate/signing/sign-off.js';
export type {
  ControlCounts,
  ControlsEvery,
  Envelope,
  Gate,
  GateEvent,
  GateMode,
  GateOptions,
  GuardName,
  Health,
  Outcome,
  Receipt,
  Refusal,
  SignOff,
  SignOffPolicy,
} from './gate/types.js';
export type { GridResult } from './grid/conclude.js';
export {
  type Agent,
  type Cell,
  type CellDefinition,
  type Choices,
  defineCell,
  defineMutant,
  defineTask,
  type Mutant,
  type MutantDefinition,
  type Steps,
  type Task,
  type TaskDefinition,
  type Tool,
  type VerifierParts,
} from './grid/definitions.js';
export type { GridOptions, Progress as GridProgress } from './grid/options.js';
export { runGrid } from './grid/run-grid.js';
export { assertEnforces } from './report/assert.js';
export { type AnswerKind, defineAnswerKind } from './sources/dataset/answers/kind.js';
export { defineSpec } from './spec/define.js';
export type { ClauseDefinition, SpecDefinition } from './spec/definition/types.js';
export { loadSpec } from './spec/load.js';
export type { Artifact, CheckName, Clause, ClauseData, Context, Example, Spec, Violation } from './spec/types.js';
export { commandVerifier } from './verifiers/command.js';
export { type HttpOptions, httpVerifier } from './verifiers/http.js';
export { type JudgeOptions, judgeVerifier } from './verifiers/judge.js';
export { moduleVerifier } from './verifiers/module.js';
export { type PythonOptions, pythonVerifier } from './verifiers/python/verifier.js';
export { passingAt } from './verifiers/result.js';
export { specVerifier } from './verifiers/spec.js';
export type {
  CallDetails,
  Grader,
  ModuleVerifier,
  ProcessOptions,
  Verdict,
  VerdictMode,
  Verifier,
  VerifierAnswer,
  VerifierResult,
} from './verifiers/types.js';
