-- The tables of Superset's host.db that the importer reads, with invented rows.
PRAGMA journal_mode = WAL;
CREATE TABLE workspaces (id text PRIMARY KEY, project_id text, worktree_path text NOT NULL, branch text NOT NULL, name text DEFAULT '' NOT NULL, archived_at integer);
CREATE TABLE terminal_sessions (id text PRIMARY KEY, origin_workspace_id text, status text DEFAULT 'active' NOT NULL, ended_at integer, dispose_requested_at integer);
CREATE TABLE terminal_agent_bindings (terminal_id text PRIMARY KEY, workspace_id text NOT NULL, agent_id text NOT NULL, agent_session_id text,
  last_event_at integer NOT NULL, last_event_type text NOT NULL, ended_at integer, end_reason text);

INSERT INTO workspaces VALUES
  ('shop', 'p', '/trees/café shop', 'main', 'shop', NULL),
  ('api', 'p', '/trees/api', 'fix-login', '', NULL),
  ('merged', 'p', '/trees/merged', 'old', 'merged', 1790000000000),
  ('unused', 'p', '/trees/unused', 'new', 'unused', NULL);
INSERT INTO terminal_sessions VALUES
  ('running', 'shop', 'active', NULL, NULL),
  ('shell', 'shop', 'active', NULL, NULL),
  ('rebooted', 'api', 'exited', 1790000200000, NULL),
  ('quit', 'api', 'active', NULL, NULL),
  ('fresh', 'api', 'active', NULL, NULL),
  ('closed', 'api', 'disposed', 1790000200000, 1790000200000),
  ('closing', 'api', 'active', NULL, 1790000200000),
  ('moved', 'api', 'exited', 1790000200000, NULL),
  ('exited', 'api', 'exited', 1790000200000, NULL),
  ('archived', 'merged', 'active', NULL, NULL),
  ('orphan', NULL, 'active', NULL, NULL);
INSERT INTO terminal_agent_bindings VALUES
  ('running', 'shop', 'claude', '11111111-2222-4333-8444-555555555555', 1790000100000, 'Stop', NULL, NULL),
  ('rebooted', 'api', 'codex', '22222222-2222-4333-8444-555555555555', 1790000100000, 'Start', 1790000200000, 'terminal-exited'),
  ('quit', 'api', 'cursor-agent', '33333333-2222-4333-8444-555555555555', 1790000100000, 'Stop', 1790000200000, 'detached'),
  ('fresh', 'api', 'claude', '44444444-2222-4333-8444-555555555555', 1790000100000, 'Attached', NULL, NULL),
  ('closed', 'api', 'claude', '55555555-2222-4333-8444-555555555555', 1790000100000, 'Stop', 1790000200000, 'disposed'),
  ('closing', 'api', 'claude', '66666666-2222-4333-8444-555555555555', 1790000100000, 'Stop', NULL, NULL),
  ('moved', 'api', 'claude', '11111111-2222-4333-8444-555555555555', 1790000000000, 'Stop', 1790000050000, 'resumed'),
  ('archived', 'merged', 'claude', '77777777-2222-4333-8444-555555555555', 1790000100000, 'Stop', NULL, NULL);
