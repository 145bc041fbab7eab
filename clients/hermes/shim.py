"""tersel's plugin for Hermes Agent. It leaves the work to the hook program, and does nothing if that fails."""

import json
import os
import subprocess

# The installer fills these in.
HOOK_COMMAND = []
COMMANDS = {}

# A command's handler is not told its session, so it acts on the one that had the last turn.
NO_SESSION = "pending-%d" % os.getpid()


def ask(session, event, **fields):
    request = dict(fields, id=session, event=event, cwd=os.getcwd())
    try:
        run = subprocess.run(HOOK_COMMAND, input=json.dumps(request).encode(), capture_output=True, timeout=20)
        return dict(json.loads(run.stdout))
    except Exception:
        return {}


def register(ctx):
    state = {"session": None, "chosen": None}
    parents = {}
    has_sections = hasattr(ctx, "register_system_prompt_section")

    def before_turn(session_id="", user_message="", parent_session_id=None, platform=None, **_):
        if parent_session_id and platform == "subagent":
            parents[session_id] = parents.get(parent_session_id, parent_session_id)
            return ask(parents[session_id], "prompt", agent=session_id, has_sections=has_sections).get("context")
        chosen = state["chosen"]
        state.update(session=session_id, chosen=None)
        text = user_message if isinstance(user_message, str) else ""
        fields = dict(text=text, chosen=chosen, continues=parent_session_id, has_sections=has_sections)
        return ask(session_id, "prompt", **fields).get("context")

    def after_tool(tool_name="", args=None, result=None, session_id="", **_):
        call = {"tool": tool_name, "args": args, "result": result}
        return ask(parents.get(session_id, session_id), "tool", call=call).get("text")

    def command(name):
        def handle(args=""):
            answer = ask(state["session"] or NO_SESSION, "command", text="/%s %s" % (name, args))
            state["chosen"] = None if state["session"] else answer.get("mode")
            return answer.get("reply", "tersel did not answer. Run: npx tersel doctor")

        return handle

    if has_sections:
        rules = lambda session: ask(session["session_id"], "start").get("rules", "")
        ctx.register_system_prompt_section("tersel.rules", rules, position="after_memory", max_chars=4000)
    ctx.register_hook("pre_llm_call", before_turn)
    ctx.register_hook("transform_tool_result", after_tool)
    ctx.register_hook("on_session_reset", lambda **_: state.update(session=None))
    for name, description in COMMANDS.items():
        ctx.register_command(name, command(name), description)
