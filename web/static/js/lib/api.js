// @ts-check
// The shapes that the pages get from the tray, as far as they read them. docs/api.md describes them.

/** @typedef {any} View What `h` makes, text, nothing, or a list of those. */

/** @typedef {number | "F"} Sides 100 is the tens die. */

/** @typedef {"success" | "failure" | null} Outcome */

/**
 * @typedef {object} Die
 * @property {Sides} sides
 * @property {number} face
 * @property {number[] | null} [rgb]
 * @property {string | null} [colour]
 * @property {string[]} [marks]
 * @property {string | null} [note]
 */

/** @typedef {{ sides: Sides, count: number, name?: string, colour?: string, also?: Sides }} Pile */

/**
 * @typedef {object} Throw
 * @property {string} request
 * @property {string} title
 * @property {string | null} who
 * @property {"seen" | "typed" | "corrected" | "tray"} source
 * @property {Die[]} dice
 * @property {number | null} damage_die
 * @property {boolean} marks_damage_die
 * @property {boolean} [full] Its request takes no more dice. For the GM.
 * @property {string | null} photo
 * @property {boolean} used
 */

/**
 * @typedef {object} Request
 * @property {"dice" | "choice"} kind
 * @property {string} name
 * @property {string} title
 * @property {string | null} who
 * @property {string} prompt
 * @property {number | null} count
 * @property {number} have
 * @property {Pile[]} dice
 * @property {Sides | null} sides
 * @property {Die[]} kept
 * @property {[number, number] | null} colours
 * @property {boolean} damage_die
 * @property {boolean} again
 * @property {{ option: string, label: string }[]} options
 */

/**
 * Players get no numbers of an extra's part.
 *
 * @typedef {object} Part
 * @property {string} who
 * @property {Outcome} outcome
 * @property {Outcome} critical
 * @property {number} [total]
 * @property {number | null} [target]
 * @property {number[]} [faces]
 * @property {number[]} [carried]
 * @property {string[]} working
 * @property {string | null} [request]
 */

/**
 * @typedef {object} Offer
 * @property {string} name
 * @property {string} label
 * @property {string[]} needs
 * @property {{ option: string, label: string }[]} options
 * @property {number | null} number
 * @property {number[]} faces
 */

/**
 * @typedef {object} RollFields
 * @property {number} id
 * @property {string} system
 * @property {string} kind
 * @property {"waiting" | "done" | "cancelled"} status
 * @property {boolean} secret
 * @property {boolean} uncalled
 * @property {string} title
 * @property {string | null} label
 * @property {string | null} who
 * @property {string | null} verdict
 * @property {Outcome} outcome
 * @property {Outcome} critical
 * @property {number | null} total
 * @property {number | null} target
 * @property {number | null} damage
 * @property {string[]} working
 * @property {string[]} summary
 * @property {string[]} notes
 * @property {Part[]} parts
 * @property {Throw[]} throws
 * @property {Request | null} waiting_for
 * @property {Request[]} also_waiting
 */

/** @typedef {RollFields & Record<string, any>} Roll The rest is the GM's alone, or one game's. */

/** @typedef {{ game: Record<string, any>, rolls: Roll[] } & Record<string, any>} State */

export {};
