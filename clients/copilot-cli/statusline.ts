import { runStatusLine } from '../../statusline/run.ts';

// `total_input_tokens` is a sum over the conversation here, so the `current_` fields are the ones to read.
runStatusLine('copilot-cli', ({ text, number }) => ({
  conversation: text('session_id'),
  cwd: text('workspace', 'current_dir') ?? text('cwd'),
  model: text('model', 'display_name') ?? text('model', 'id'),
  modelId: text('model', 'id'),
  contextPercent:
    number('context_window', 'current_context_used_percentage') ?? number('context_window', 'used_percentage'),
  contextTokens:
    number('context_window', 'current_context_tokens') ?? number('context_window', 'last_call_input_tokens'),
}));
