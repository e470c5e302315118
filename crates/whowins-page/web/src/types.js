// What the page asks and is told, as `whowins-json` states it. Only the type checker reads this file.

/**
 * @typedef {object} Remark An error or a warning.
 * @property {string} message
 * @property {string} [kind]
 * @property {string} [setting] What the hint is about.
 * @property {string | null} [hint]
 * @property {{origin: string, line: number, column: number} | null} [place]
 */

/**
 * @typedef {object} Question What every request says.
 * @property {string} rules
 * @property {string} lang
 * @property {[string, string][]} params
 */

/** @typedef {{name: string, title: string, rules: string}} Example */

/**
 * @typedef {object} Rules
 * @property {string | null} title
 * @property {[string, string][]} inputs Each name, with its type.
 * @property {[string, string][]} params Each name, with its default.
 * @property {boolean} takes_numbers Whether it has inputs, and all are numbers.
 * @property {boolean} on_numbers
 * @property {boolean} scoring
 * @property {Remark[]} warnings
 * @property {Remark | null} param_error
 */

/**
 * @typedef {object} Automaton
 * @property {"outcome" | "grundy" | "score"} tells
 * @property {string} reads
 * @property {string} member
 * @property {string[]} classes
 * @property {number[][]} next
 * @property {(string | null)[]} values
 */

/**
 * @typedef {object} Theorem
 * @property {"proved" | "conjecture" | "unknown" | "refuted"} status
 * @property {string} first
 * @property {string | null} lose
 * @property {string | null} draw
 * @property {string | null} grundy
 * @property {string | null} score
 * @property {string[]} given
 * @property {string[]} free_params
 * @property {string[]} statement
 * @property {Automaton | null} automaton
 * @property {[string, string][]} params
 * @property {string | null} period
 * @property {string | null} preperiod
 * @property {string | null} checked
 * @property {string[][]} losing
 * @property {string} evidence
 * @property {boolean} outcomes_proved
 * @property {boolean} may_wait Whether more time might give more.
 */

/** @typedef {{player: number, text: string, short: string}} Move */

/** @typedef {{label: string, marks: string[], spent: boolean}} Cell */

/**
 * @typedef {object} Board
 * @property {string} name
 * @property {Cell[][]} rows In a graph, the first holds the vertices and the second the edges.
 * @property {[number, number][] | null} ends In a graph, the vertices of each edge.
 * @property {boolean} directed
 */

/**
 * @typedef {object} Gesture One way to make a move by clicking.
 * @property {string} text
 * @property {string} saying
 * @property {[number, number, number][]} cells The board, the row and the place of each.
 */

/**
 * @typedef {object} Position
 * @property {string} position
 * @property {string[]} reading How each term of the start was understood.
 * @property {string[] | null} grid
 * @property {[string, string[]][]} param_grids
 * @property {[string, string]} players
 * @property {number} mover
 * @property {Move[]} moves
 * @property {[string, string] | null} points
 * @property {string | null} payoff This, the score and the outcome are for the player to move.
 * @property {string | null} score
 * @property {"win" | "lose" | "draw"} outcome
 * @property {string | null} winner
 * @property {boolean} over
 * @property {Move | null} best
 * @property {Move[]} legal
 * @property {boolean} more
 * @property {Move[]} line
 * @property {boolean} line_goes_on
 * @property {string[]} forms Ways to type one legal move.
 * @property {Board[]} boards
 * @property {Gesture[]} gestures
 * @property {boolean} gestures_complete
 */

/** @typedef {{text: string, html?: string, warnings?: Remark[], conjecture?: boolean}} Text */

/**
 * @typedef {object} Answers
 * @property {Example[]} games
 * @property {Rules} rules
 * @property {Theorem} theorem
 * @property {Theorem} claim
 * @property {{svg: string}} picture
 * @property {Position} play
 * @property {Text} editorial
 * @property {Text} program
 * @property {Text} judge
 */

export {};
