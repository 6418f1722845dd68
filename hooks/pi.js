// Written by paneward. pi has no command hooks, so this passes its events on.
import { spawn } from "node:child_process"

const script = SCRIPT
const agent = AGENT

export default function (pi) {
  let queue = Promise.resolve()
  const send = (name, ctx, more) => {
    const transcript = ctx.sessionManager.getSessionFile()
    if (ctx.mode !== "tui" || !transcript) return // print mode, or --no-session
    const event = JSON.stringify({
      hook_event_name: name,
      session_id: ctx.sessionManager.getSessionId(),
      transcript_path: transcript,
      cwd: ctx.cwd,
      argv: process.argv.slice(2), // pi overwrites those that other processes can see
      ...more,
    })
    const run = (done) => {
      const hook = spawn(script, [agent], { stdio: ["pipe", "ignore", "ignore"] })
      hook.on("error", done).on("close", done)
      hook.stdin.on("error", done).end(event)
    }
    return (queue = queue.then(() => new Promise(run)).then(() => {}))
  }
  const hasHistory = (ctx) => ctx.sessionManager.getEntries().some((entry) => entry.message?.role === "user")

  pi.on("session_start", (_, ctx) => send("SessionStart", ctx, { source: hasHistory(ctx) ? "resume" : "startup" }))
  pi.on("agent_start", (_, ctx) => send("UserPromptSubmit", ctx))
  pi.on("agent_settled", ({ aborted }, ctx) => send(aborted ? "Interrupt" : "Stop", ctx))
  pi.on("session_shutdown", ({ reason }, ctx) => (reason === "reload" ? undefined : send("SessionEnd", ctx, { reason })))
}
