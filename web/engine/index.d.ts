export type Direction = "up" | "right" | "down" | "left";

/** Rows of tiles from the top, with 0 for an empty cell. */
export type Rows = number[][];

/** A tile, or 0 or null for an empty cell. */
export type Cell = number | null;

/** Rows of tiles, the cells of a square board in one list, or text such as `"2 0/0 4"`. */
export type Board = readonly ArrayLike<Cell>[] | ArrayLike<Cell> | string;

/**
 * What a value counts: points (see `real_points`), the chance of reaching a goal, from 0 to 1, or a
 * heuristic's rating, which only ranks the moves.
 */
export type Unit = "points" | "chance" | "heuristic";

/** What a legal move does, and what it is worth. */
export interface Move {
  /** The board after the slide, before the new tile. */
  afterstate: Rows;
  /** The points that its merges pay. */
  reward: number;
  /** Its chance of making the hint's `next_tile`, from 0 to 1. Null where the size has no model. */
  chance: number | null;
  /** Whether that is the chance under perfect play, and no estimate. */
  exact: boolean;
  /** The player's own worth of the move, in the hint's `unit`, if it has one. */
  value: number | null;
}

/** The object that `g2048 hint --json` prints. */
export interface Hint {
  board: Rows;
  /** The best move, or null if there is none. */
  move: Direction | null;
  /** Null for an illegal move. */
  moves: Record<Direction, Move | null>;
  /** The tile that the chances are of: the goal, then the next that is larger than any on the board. */
  next_tile: number;
  /** Whether the values are really the points to come. Otherwise they only rank the moves. */
  real_points: boolean;
  /** The unit of every move's value, or null if there are no values. */
  unit: Unit | null;
  /** How many moves ahead the search looked. A table's answer has none. */
  depth?: number;
  /** With the unit `chance`: the tile that it is the chance of. */
  goal?: number;
  /** With the unit `chance`: the values are lower bounds, from distilled endgame tables. */
  at_least?: true;
  /** The board that a model judged in place of a late one, with its large tiles halved. */
  downgraded?: Rows;
  /** Only where the size has no model, and the heuristic search answered. */
  notice?: string;
}

/** Give at most one of `ms`, `nodes` and `depth`. Without any, the model's own budget holds. */
export interface HintOptions {
  /** Search ever deeper for this long. The only budget whose answer depends on the machine. */
  ms?: number;
  /** Search ever deeper within this many afterstates. */
  nodes?: number;
  /** Look this many moves ahead. */
  depth?: number;
  /**
   * The chance of each new tile, as `{ 2: 0.8, 4: 0.15, 8: 0.05 }` or `"2:0.8,4:0.15,8:0.05"`.
   * By default, the model's.
   */
  spawns?: Readonly<Record<number, number>> | string;
  /** Aborting it rejects the hint with its reason at once, and ends a search in a Worker. */
  signal?: AbortSignal;
}

export interface EngineOptions {
  /** False searches on the calling thread. A page starts a Worker unless told so. */
  worker?: boolean;
}

export interface HintEngine {
  /**
   * Loads the size's model on first use, and its endgame tables once a board comes near them.
   * Rejects on a bad board, option or file.
   */
  hint(board: Board, options?: HintOptions): Promise<Hint>;
  /** Frees the Worker and the models. Hints that are waiting, and later ones, reject. */
  close(): void;
}

/**
 * Starts an engine.
 *
 * @param url A folder of models, or one `.hint` file; relative to the page, or in Node to the
 *   working directory. By default, the `models` folder beside the engine's own.
 */
export function createHintEngine(url?: string | URL, options?: EngineOptions): Promise<HintEngine>;

export interface GameOptions {
  /** Rows by columns, from `"2x2"` to `"8x8"`. By default that of `start`, or `"4x4"`. */
  size?: string;
  /** It decides every new tile, as in `g2048 play --game`. By default, a random one. */
  game?: number | bigint | string;
  /** Moves already made, as the letters U, R, D and L. */
  moves?: string;
  /** A board to start from, in place of the game's own two tiles. */
  start?: Rows;
  /** The chance of each new tile, as for a hint. */
  spawns?: HintOptions["spawns"];
}

export interface Position {
  size: string;
  game: string;
  spawns: Record<number, number>;
  /** The tile that wins on this size. */
  goal: number;
  board: Rows;
  score: number;
  /** The largest tile. */
  top: number;
  /** None once the game is over. */
  legal: Direction[];
}

export interface Step {
  position: Position;
  reward: number;
  /** Each tile's way, by cells counted row by row from 0. The new tile is where none leads. */
  travels: { from: number; to: number }[];
}

export interface Game {
  readonly position: Position;
  /** The moves so far, as the letters that `newGame`, the ranking and `g2048 replay` take. */
  readonly moves: string;
  /** Null, and no change, for a move that slides nothing. */
  move(direction: Direction): Step | null;
  /** Takes the last move back, if there is one. Repeating it brings the same tile. */
  undo(): boolean;
}

export interface Rules {
  /** Throws on a bad option or an illegal move. */
  newGame(options?: GameOptions): Game;
}

/** Loads the rules, which need no model. */
export function loadRules(): Promise<Rules>;

/** A game number that is short enough to read out. */
export function randomGameNumber(): string;

/** The daily challenge at a moment, by default now. `day` is its date in Japan, as the ranking takes it. */
export function dailyChallenge(time?: Date | number): { size: string; game: string; day: string };
