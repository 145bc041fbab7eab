"""tersel's plugin for Hermes Agent. It leaves the work to the hook program, and does nothing if that fails."""

import json
import os
import subprocess
import sys

# The installer fills these in.
HOOK_COMMAND = []
COMMANDS = {}
PROMPTS = {}


class Session:
    """What the plugin has seen of one conversation in this process."""

    def __init__(self):
        self.cwd = None
        self.platform = None
        self.parent = None
        self.keeps_context = False
        # The number of messages and the latest summary, as of the last turn.
        self.length = None
        self.summary = None

    def follow(self, history):
        """Notes this turn's history, and says how the last turn's was replaced, if it was."""
        summaries = [str(message.get("content")) for message in history if message.get("_compressed_summary")]
        summary = summaries[-1] if summaries else None
        if self.length is None:
            # A conversation that is resumed may have been compacted at any time since tersel last heard of it.
            change = "branch" if summary else None
        elif summary and summary != self.summary:
            change = "summary"
        else:
            change = "branch" if 0 < len(history) <= self.length else None
        self.length = len(history)
        self.summary = summary
        self.keeps_context = any("api_content" in message for message in history)
        return change


class Plugin:
    def __init__(self, ctx):
        self.ctx = ctx
        self.has_sections = hasattr(ctx, "register_system_prompt_section")
        self.sessions = {}
        # A command's handler is not told its session, so it acts on the one that had the last turn.
        self.current = None
        self.resets = 0
        # What the user asked for before the conversation's first turn, when it had no id yet.
        self.chosen_mode = None
        self.queued_carries = []

    def session(self, session_id):
        return self.sessions.setdefault(session_id, Session())

    def ask(self, session_id, event, **fields):
        session = self.session(session_id)
        try:
            request = dict(
                fields,
                id=session.parent or session_id,
                agent=session_id if session.parent else None,
                event=event,
                cwd=os.path.abspath(session.cwd or os.environ.get("TERMINAL_CWD") or os.getcwd()),
                platform=session.platform,
                has_sections=self.has_sections,
                keeps_context=session.keeps_context,
            )
            run = subprocess.run(HOOK_COMMAND, input=json.dumps(request).encode(), capture_output=True, timeout=20)
            return dict(json.loads(run.stdout))
        except Exception:
            return {}

    def rules(self, info):
        self.session(info["session_id"]).cwd = info.get("cwd")
        # Hermes also asks for a subagent and after a compaction, so only a first turn starts a conversation.
        return self.ask(info["session_id"], "start", source="resumed").get("rules", "")

    def before_turn(self, session_id="", parent_session_id=None, platform=None, conversation_history=None, **turn):
        session = self.session(session_id)
        session.platform = platform
        is_new = session.length is None and turn.get("is_first_turn", True)
        change = session.follow(conversation_history or [])
        if parent_session_id and platform == "subagent":
            session.parent = self.session(parent_session_id).parent or parent_session_id
            return self.ask(session_id, "prompt").get("context")
        if is_new and self.has_sections:
            self.ask(session_id, "start")
        after_change = self.ask(session_id, "history-replaced", by=change).get("context") if change else None
        for command in self.queued_carries:
            self.ask(session_id, "command", text=command)
        message = turn.get("user_message")
        text = message if isinstance(message, str) else ""
        answer = self.ask(session_id, "prompt", text=text, chosen=self.chosen_mode, continues=parent_session_id)
        if answer.get("notice"):
            # A hook's answer goes only to the model.
            print(answer["notice"], file=sys.stderr)
        self.current = session_id
        self.chosen_mode = None
        self.queued_carries = []
        return "\n\n".join(filter(None, [after_change, answer.get("context")])) or None

    def after_tool(self, tool_name="", args=None, result=None, session_id="", tool_call_id="", **_):
        # A call without an id comes from an execute_code script, which reads the result itself and needs it exact.
        if not tool_call_id:
            return None
        return self.ask(session_id, "tool", call={"tool": tool_name, "args": args, "result": result}).get("text")

    def on_finalize(self, session_id=None, **_):
        if session_id in self.sessions:
            self.ask(session_id, "end")
            self.sessions.pop(session_id, None)

    def on_reset(self, **_):
        self.resets += 1
        self.current = None

    def command(self, name):
        def handle(args=""):
            text = "/%s %s" % (name, args)
            answer = self.ask(self.current or "pending-%d-%d" % (os.getpid(), self.resets), "command", text=text)
            if not self.current:
                self.chosen_mode = answer.get("mode")
                if name == "carry":
                    self.queued_carries.append(text)
            return answer.get("reply", "tersel did not answer. Run: tersel doctor")

        return handle

    def prompt(self, name, body):
        def handle(args=""):
            is_sent = self.ctx.inject_message(body.replace("$ARGUMENTS", args))
            return None if is_sent else "/%s works only in Hermes's classic terminal interface." % name

        return handle


def register(ctx):
    plugin = Plugin(ctx)
    if plugin.has_sections:
        ctx.register_system_prompt_section("tersel.rules", plugin.rules, position="after_memory", max_chars=4000)
    ctx.register_hook("pre_llm_call", plugin.before_turn)
    ctx.register_hook("transform_tool_result", plugin.after_tool)
    ctx.register_hook("on_session_finalize", plugin.on_finalize)
    ctx.register_hook("on_session_reset", plugin.on_reset)
    for name, description in COMMANDS.items():
        ctx.register_command(name, plugin.command(name), description)
    for name, prompt in PROMPTS.items():
        ctx.register_command(name, plugin.prompt(name, prompt["body"]), prompt["description"])
