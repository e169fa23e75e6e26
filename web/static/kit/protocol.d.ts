// What the server sends and takes. Each type mirrors the Python class of the same name in
// talktree.core, which documents its fields. Times are seconds on the session's clock.

export type Role = "teacher" | "watcher" | "judge" | "seat";
export type Side = "gov" | "opp";
export type Origin = "live" | "recording" | "transcript";
export type Capture = "ready" | "running" | "paused" | "ended";
export type Microphone = "absent" | "live" | "muted" | "disconnected" | "unrecorded";

export type Grant = { role: Role; session: string | null };

export type Summary = {
  id: string;
  title: string;
  created: string;
  origin: Origin;
  debate: boolean;
  talks: number;
  seconds: number;
  finished: boolean;
  waiting: number;
  expires: string | null;
  problem: string | null;
  mirrored: boolean;
};

export type ModelChoice = {
  whisper?: string | null;
  link_folder?: string | null;
  link_threshold?: number | "strict" | null;
  link_alpha?: number | null;
  link_floor?: number | null;
  score_folder?: string | null;
};

export type Settings = {
  title: string;
  language: string;
  question: string;
  words: string[];
  keep_audio: boolean;
  expires: string | null;
  models: ModelChoice;
};

export type GroupPlan = { name: string; members: string[]; recorded: boolean; shared: boolean };
export type LessonPlan = { type: "LessonPlan"; settings: Partial<Settings>; groups: GroupPlan[] };
export type RoundPlan = {
  type: "RoundPlan";
  settings: Partial<Settings>;
  motion: string;
  format: string;
  names: Record<string, string>;
  microphone_each: boolean;
};

export type Slot = {
  role: string;
  title: string;
  side: Side | null;
  seat: string;
  minutes: number | null;
  presents: string[] | null;
  cells: string[] | null;
};
export type SideNames = Partial<Record<Side, string>>;
export type Format = {
  id: string;
  name: string;
  slots: Slot[];
  sides: SideNames;
  interjection_s: number;
  protected_s: number;
  preparation_s: number;
  grace_s: number;
};

export type Bookmarked = { time: number; talk: string | null; note: string };
export type GapMarked = {
  reason: "muted" | "disconnected" | "paused" | "failed" | "erased";
  start: number;
  end: number;
  talk: string | null;
  person: string | null;
};

export type Header = {
  title: string;
  created: string;
  origin: Origin;
  language: string;
  question: string;
  words: string[];
  keep_audio: boolean;
  expires: string | null;
  capture: Capture;
  finished: boolean;
  people: Record<string, { name: string; shared: boolean }>;
  phases: { name: string; start: number }[];
  bookmarks: Bookmarked[];
  gaps: GapMarked[];
  can_undo: boolean;
};

export type Dot = [speaker: string, above: number | null];
export type Tile = {
  name: string;
  phase: number;
  members: string[];
  recorded: boolean;
  motion: string | null;
  lines: number;
  last_end: number | null;
  idea: { line: string; speaker: string; pieces: string[] } | null;
  shape: Dot[];
};

export type SeatPulse = {
  microphone: Microphone;
  level: number;
  speaking: boolean;
  draft: string;
  draft_of: string | null;
};
export type TalkPulse = { waiting: number; delay: number; behind: boolean };
export type Silence = { since: number; unusual: boolean };
export type Pulse = { seats: Record<string, SeatPulse>; talks: Record<string, TalkPulse> };

export type TreeNode = {
  id: string;
  speaker: string;
  pieces: string[];
  time: number;
  start: number | null;
  end: number | null;
  kind: "start" | "reply" | "continuation" | "aside" | "waiting";
  parent: string | null;
  above: string | null;
  thread: string;
  depth: number;
  probability: number | null;
  doubtful: boolean;
  folded: boolean;
  gathers: string[];
  corrected: ("text" | "speaker" | "parent")[];
  failed: boolean;
  audio: number | null;
};
export type Contribution = {
  person: string;
  started: number;
  answered: number;
  gathered: number;
  replied_to: Record<string, number>;
};
export type Tree = { nodes: TreeNode[]; contributions: Contribution[] };
export type TreePatch = Tree & { keep: number };

export type Hit = { talk: string; line: string; speaker: string; time: number; pieces: string[] };
export type Found = { total: number; hits: Hit[] };
export type WordTrail = {
  word: string;
  uses: number;
  talks: { talk: string; first: Hit; taken_up: Hit[] }[];
};

export type Mean = { mean: number; error: number | null; judges: number };
export type PassageView = {
  line: string;
  sentence: number;
  pieces: string[];
  time: number;
  point: string | null;
  pull: number;
  moved: boolean;
  late: boolean;
  new_matter: boolean;
};
export type Signal = "protected" | "open" | "closing" | "time" | "over";
export type SpeechView = {
  role: string;
  title: string;
  side: Side | null;
  speaker: string | null;
  allowed_s: number | null;
  signals: [from: number, signal: Signal][];
  start: number | null;
  end: number | null;
  status: "upcoming" | "speaking" | "waiting" | "scored" | "unscored" | "failed" | "hidden";
  stances: Record<string, number>;
  corrected: string[];
  cells: string[];
  judges: Record<string, Mean>;
  passages: PassageView[];
  interjections: PassageView[];
};
export type PointView = { id: string; side: Side; title: string; unanswered: boolean };
export type Interjected = { type: "Interjected"; talk: string; start: number; end: number };
export type Preparation = { side: Side; allowed_s: number; used_s: number; since: number | null };
export type SheetMarked = {
  type: "SheetMarked";
  talk: string;
  judge: string;
  name: string;
  marks: Record<string, Record<string, number>>;
  winner: Side | null;
  handed_in: boolean;
};
export type DebateView = {
  motion: string;
  format: string;
  sides: SideNames;
  free_order: boolean;
  one_microphone: boolean;
  timed: boolean;
  interjection_s: number;
  grace_s: number;
  interjections: Interjected[];
  preparation: Preparation[];
  speeches: SpeechView[];
  points: PointView[];
  judges: { name: string; handed_in: boolean }[];
  agreement: number | null;
  sheet: SheetMarked | null;
};

export type Moment = { now: number; seconds: number; speed: number; replaying: boolean };
export type Chapter = { talk: string; role: string; start: number };
export type Progress = {
  stage: "loading" | "working" | "idle";
  done: number | null;
  trouble: string | null;
  mirrored: boolean;
};
export type Frame = {
  moment: Moment;
  reset?: boolean;
  header?: Header;
  chapters?: Chapter[];
  tiles?: Record<string, Tile>;
  trees?: Record<string, TreePatch>;
  debates?: Record<string, DebateView>;
  silences?: Record<string, Silence>;
  pulse?: Pulse;
  progress?: Progress;
};

export type Regrouped = { name: string; members: string[] };

export type Decision =
  | { type: "TextCorrected"; line: string; text: string }
  | { type: "SpeakerCorrected"; line: string; speaker: string }
  | { type: "ParentCorrected"; line: string; parent: string | null }
  | { type: "PointCorrected"; line: string; points: Record<number, string> }
  | { type: "InterjectionCorrected"; line: string; interjected: boolean }
  | { type: "NewMatterFlagged"; line: string; sentence: number; flagged: boolean }
  | { type: "PointRenamed"; talk: string; point: string; title: string }
  | { type: "ScoreCorrected"; talk: string; speech: number; cell: string; score: number }
  | { type: "SpeechStarted"; talk: string; speech: number; time: number; side?: Side | null }
  | { type: "SpeechEnded" | "SpeechRemoved"; talk: string; speech: number; time: number }
  | Interjected;

export type Command =
  | { type: "Start" | "Pause" | "Stop" | "Undo" }
  | { type: "Bookmark"; talk?: string | null; note?: string; time?: number | null }
  | { type: "Regroup"; name?: string; groups?: Regrouped[] }
  | { type: "PlanGroups"; groups: string[][] }
  | { type: "AddPerson"; name: string; talk: string }
  | { type: "Rename"; person: string; name: string }
  | { type: "SetExpiry"; expires: string | null }
  | { type: "NextSpeech"; talk: string; side?: Side | null; speech?: number }
  | { type: "Interject"; talk: string }
  | { type: "Prepare"; talk: string; side: Side }
  | { type: "Seated"; person: string; talk: string | null }
  | Decision;

export type Erasure =
  | { type: "ErasePerson"; person: string }
  | { type: "EraseRecent"; talk?: string | null; seconds?: number };
