// The values that the toolbar keeps and syncs. internal/feedback/notes reads the same shapes.

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  left: number;
  top: number;
}

/** Finds an element again after a reload or a redraw. */
export interface Anchor {
  /** The path to the frame or shadow host that holds the element, for each boundary from the top. */
  within: string[];
  /** Selectors that matched this element alone, by its id or test id. */
  unique: string[];
  path: string;
  tag: string;
  classes: string[];
  text: string;
  /** The text of the row or card around the element, without its own. */
  around: string;
  /** Whether the page had no other element of the same tag and classes under the same kind of parents. */
  alone: boolean;
}

/** What a template must agree with to be an element's source. */
export interface Markup {
  tag: string;
  attributes: Record<string, string>;
  text: string;
  ownText: string;
  /** Position among the siblings of the same tag, from 0, and their number. */
  nth: number;
  of: number;
  children: string[];
  /** Nearest first. */
  ancestors: { tag: string; attributes: Record<string, string> }[];
}

/** A place in the source as the page reports it. Lines and columns count from 1. */
export interface Hint {
  file: string;
  line?: number;
  column?: number;
  /** The text of that line, where a source map had it. */
  code?: string;
  via: string;
  /** Set when this is where a component around the element is used, and not the element's own tag. */
  caller?: boolean;
}

export interface Step {
  action: 'click' | 'type' | 'select' | 'press';
  /** The page's address when the step was taken. */
  url: string;
  control?: { role: string; name: string; traits: { row?: string[]; attributes: Record<string, string> } };
  text?: string;
  values?: string[];
  key?: string;
  /** Set when what was entered is left out, as for a password or a file. */
  withheld?: boolean;
}

/** How the page came to be as it was. */
export interface Trail {
  url: string;
  steps: Step[];
  /** Set when earlier steps are missing. */
  partial?: boolean;
  /** Milliseconds since the last step, or since the load. */
  idle: number;
}

/** How an element looked. The box is in the page's coordinates. */
export interface Look {
  text: string;
  style: Record<string, string>;
  box: Box;
}

export interface Fault {
  kind: 'error' | 'rejection' | 'request';
  message: string;
  /** What the occurrences of one fault share: ids and counts in the message differ. */
  signature: string;
  method?: string;
  url?: string;
  status?: number;
}

/** What source look-up and replay need. The packet does not show it. */
export interface Trace {
  url: string;
  viewport: Size;
  dark?: boolean;
  /** The width of the window's scroll bar, which the page does not get. */
  scrollbar?: number;
  /** Where the pin stands along the top edge, from 0 to 1. */
  pinAt?: number;
  trail: Trail;
  hints: Hint[];
  components?: string[];
  anchor?: Anchor;
  markup?: Markup;
  look?: Look;
  /** An area note's box, relative to its anchor's. */
  area?: Box;
  fault?: Fault;
}

export type Priority = 'low' | 'medium' | 'high' | 'critical';

export interface Annotation {
  index: number;
  kind: 'element' | 'text' | 'area';
  comment: string;
  url: string;
  elementName: string;
  elementPath: string;
  region: string;
  depth: number;
  selectedText?: string;
  nearbyText?: string;
  relatedElements?: string[];
  matchCount?: number;
  pageX: number;
  pageY: number;
  rect: Box;
  context: {
    cssClasses: string[];
    selectorCandidates: string[];
    nearbyElements: string[];
    componentHints: string[];
    sourceHints: string[];
    computedStyleSnapshot: Record<string, string>;
    dataAttributes: Record<string, string>;
  };
  sourceHits: string[];
}

export interface Stability {
  index: number;
  title: string;
  severity: Priority;
  symptom: string;
  count: number;
  reproSteps: string;
  signals: string;
  fixGoal: string;
  context: Record<string, unknown>;
  sourceHits: string[];
}

export interface RepairRequest {
  title: string;
  severity: Priority;
  prompt: string;
  requestedBy: 'human';
  stabilityItemId: string;
}

export interface Reply {
  id: string;
  role: 'human' | 'agent';
  text: string;
  createdAt: number;
}

export type Status =
  | 'pending' | 'acknowledged' | 'open' | 'diagnosing' | 'requested' | 'accepted'
  | 'resolved' | 'completed' | 'dismissed' | 'deleted';

interface Kept<Type, Evidence> {
  id: string;
  type: Type;
  status: Status;
  /** Of two statuses the later wins, and so of two versions of the evidence. Times are in epoch milliseconds. */
  statusAt: number;
  createdAt: number;
  updatedAt: number;
  replies: Reply[];
  evidence: Evidence;
  trace: Trace;
}

export type Note = Kept<'annotation', Annotation>;
export type Incident = Kept<'stability', Stability>;
export type Repair = Kept<'repair', RepairRequest>;
export type Item = Note | Incident | Repair;
