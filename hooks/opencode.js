// Written by paneward. opencode has no command hooks, so this passes its events on.
import { spawn } from "node:child_process"

const script = SCRIPT

const send = (event) =>
  new Promise((done) => {
    const hook = spawn(script, [AGENT], { stdio: ["pipe", "ignore", "ignore"] })
    hook.on("error", done).on("close", done)
    hook.stdin.on("error", done).end(JSON.stringify(event))
  })

// The installed copy and the pane's copy may both load. Only the first speaks.
const speaks = (globalThis[Symbol.for(script)] ??= import.meta.url) === import.meta.url

export const Paneward = async ({ directory }) => {
  const subagents = new Set()
  const busy = new Set()
  let current
  let queue = Promise.resolve()
  return {
    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID ?? properties?.info?.id
      if (type.startsWith("session.") && properties?.info?.parentID) subagents.add(id)
      if (!speaks || !id || subagents.has(id)) return
      const status = properties.status
      if (type === "session.status" && status?.type === "idle") busy.delete(id)
      else if (type === "session.status" && !busy.has(id)) busy.add((current = id))
      else if (type === "session.created") current = id
      else if (!/^(permission|question)\./.test(type)) return
      // A conversation that the user has left may still finish. It must not take the pane back.
      if (id === current) queue = queue.then(() => send({ type, directory, properties: { sessionID: id, status } }))
    },
  }
}
