// Storage as the arena's: SQLite in WAL mode with full syncs. The writes of one turn of the event
// loop are one transaction, and nothing is said before it has committed.

import { DatabaseSync } from 'node:sqlite'

export function openJournal(path) {
  const database = new DatabaseSync(path)
  database.exec(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    CREATE TABLE games (number INTEGER PRIMARY KEY, players TEXT, record TEXT);
    CREATE TABLE moves (game, turn, seat, move, PRIMARY KEY (game, turn, seat)) WITHOUT ROWID;
    CREATE TABLE standings (name TEXT PRIMARY KEY, matches, points);
    CREATE INDEX by_points ON standings (points);
  `)
  const statements = {
    start: database.prepare('INSERT INTO games VALUES (?, ?, NULL)'),
    move: database.prepare('INSERT INTO moves VALUES (?, ?, ?, ?)'),
    end: database.prepare('UPDATE games SET record = ? WHERE number = ?'),
    score: database.prepare(`INSERT INTO standings VALUES (?, 1, ?) ON CONFLICT DO UPDATE
      SET matches = matches + 1, points = points + excluded.points`),
  }
  let waiting // what will be said once the open transaction has committed

  function begin() {
    if (waiting) return
    waiting = []
    database.exec('BEGIN')
    setImmediate(() => {
      database.exec('COMMIT')
      const due = waiting
      waiting = undefined
      for (const speak of due) speak()
    })
  }

  return {
    write(name, ...values) {
      begin()
      statements[name].run(...values)
    },
    afterCommit: (speak) => (waiting ? waiting.push(speak) : speak()),
  }
}
