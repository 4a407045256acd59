package store

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"agentwatch/internal/agent"
)

// Session is the owner of usage.
type Session struct {
	Program string
	ID      string
	Project string
}

// Content is what a log has been found to hold.
type Content int

// What a log holds. The numbers are stored.
const (
	NoAnswers   Content = 0
	OnlyAnswers Content = 1 // a model answered, but the log gives no usage
	HasUsage    Content = 2
)

// LogState is how far a log has been read.
type LogState struct {
	Key      string
	Size     int64
	Modified time.Time
	Content  Content
	// Readers is the version of the readers that read it.
	Readers int
	// Cursor is the reader's place. It holds no prompt or output.
	Cursor []byte
}

// fewLogs is the number up to which looking logs up is cheaper than going through a long history.
const fewLogs = 128

// EachLog visits the state, without its cursor, of each wanted log that has been read. It may visit others too.
func (s *Store) EachLog(ctx context.Context, wanted []string, visit func(LogState)) error {
	query := "SELECT key, size, modified_ns, content, readers FROM logs"
	var args []any
	if len(wanted) <= fewLogs {
		query += " WHERE key IN (NULL" + strings.Repeat(", ?", len(wanted)) + ")"
		for _, key := range wanted {
			args = append(args, key)
		}
	}
	var state LogState
	var modified int64
	targets := []any{&state.Key, &state.Size, &modified, &state.Content, &state.Readers}
	return s.explain(eachRow(ctx, s.db, query, args, targets, func() {
		state.Modified = time.Unix(0, modified)
		visit(state)
	}))
}

// Cursor is the saved place in a log, or nil if it has not been read.
func (s *Store) Cursor(ctx context.Context, key string) ([]byte, error) {
	var cursor []byte
	err := eachRow(ctx, s.db, "SELECT cursor FROM logs WHERE key = ?", []any{key}, []any{&cursor}, func() {})
	return cursor, s.explain(err)
}

// ProjectsWithLogs lists the projects that hold their own sessions' logs, where no search from the home folder leads.
func (s *Store) ProjectsWithLogs(ctx context.Context) ([]string, error) {
	const query = `SELECT DISTINCT project FROM logs JOIN sessions ON sessions.id = logs.session
		WHERE project != '' AND instr(key, project || '/') = 1`
	var all []string
	var project string
	err := eachRow(ctx, s.db, query, nil, []any{&project}, func() { all = append(all, project) })
	return all, s.explain(err)
}

// LogFolders lists, by program, the folders of the logs that have been read. Each ends in a slash.
func (s *Store) LogFolders(ctx context.Context) (map[string][]string, error) {
	const query = `SELECT DISTINCT program, rtrim(key, replace(key, '/', ''))
		FROM logs JOIN sessions ON sessions.id = logs.session`
	all := map[string][]string{}
	var program, folder string
	err := eachRow(ctx, s.db, query, nil, []any{&program, &folder}, func() { all[program] = append(all[program], folder) })
	return all, s.explain(err)
}

// WithoutUsage lists the sessions, last written from one time to before another, in which a model answered but no
// usage was logged.
func (s *Store) WithoutUsage(ctx context.Context, from, to time.Time) ([]Session, error) {
	const query = `SELECT program, name, project FROM sessions JOIN logs ON logs.session = sessions.id
		WHERE sessions.id IN (SELECT session FROM logs WHERE content = ?1 AND modified_ns / 1000000000 BETWEEN ?2 AND ?3)
		GROUP BY sessions.id HAVING max(content) = ?1 ORDER BY program, name`
	var all []Session
	var session Session
	args := []any{OnlyAnswers, from.Unix(), to.Unix() - 1}
	err := eachRow(ctx, s.db, query, args, []any{&session.Program, &session.ID, &session.Project}, func() { all = append(all, session) })
	return all, s.explain(err)
}

// names gives sessions and models their numbers within one transaction, and saves logs' states.
type names struct {
	addSession, addModel, putLog *sql.Stmt

	sessions map[Session]int64
	models   map[string]int64
}

func prepareNames(ctx context.Context, tx *sql.Tx) (*names, error) {
	n := &names{sessions: map[Session]int64{}, models: map[string]int64{}}
	var err error
	for statement, query := range map[**sql.Stmt]string{
		&n.addSession: `INSERT INTO sessions (program, name, project) VALUES (?, ?, ?)
			ON CONFLICT DO UPDATE SET project = iif(project = '', excluded.project, project) RETURNING id`,
		&n.addModel: "INSERT INTO models (name) VALUES (?) ON CONFLICT DO UPDATE SET name = name RETURNING id",
		&n.putLog:   "INSERT OR REPLACE INTO logs VALUES (?, ?, ?, ?, ?, ?, ?)",
	} {
		if *statement, err = tx.PrepareContext(ctx, query); err != nil {
			return nil, err
		}
	}
	return n, nil
}

func (n *names) session(ctx context.Context, session Session) (id int64, err error) {
	if id = n.sessions[session]; id == 0 {
		err = n.addSession.QueryRowContext(ctx, session.Program, session.ID, session.Project).Scan(&id)
		n.sessions[session] = id
	}
	return id, err
}

func (n *names) model(ctx context.Context, model string) (id int64, err error) {
	if id = n.models[model]; id == 0 {
		err = n.addModel.QueryRowContext(ctx, model).Scan(&id)
		n.models[model] = id
	}
	return id, err
}

func (n *names) saveLog(ctx context.Context, session int64, state *LogState) error {
	_, err := n.putLog.ExecContext(ctx,
		state.Key, session, state.Size, state.Modified.UnixNano(), state.Content, state.Cursor, state.Readers)
	return err
}

// saveCosts keeps, for each model, the sum that covers the most tokens.
func (n *names) saveCosts(ctx context.Context, tx *sql.Tx, session int64, costs []agent.SessionCost) error {
	const query = `INSERT INTO session_costs VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET tokens = ?3, usd = ?4 WHERE ?3 >= tokens`
	for _, cost := range costs {
		model, err := n.model(ctx, cost.Model)
		if err == nil {
			_, err = tx.ExecContext(ctx, query, session, model, cost.Tokens, cost.USD)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
