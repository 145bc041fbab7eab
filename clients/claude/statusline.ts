import { runStatusLine } from '../../statusline/run.ts';

runStatusLine('claude', ({ text, number, is }) => ({
  conversation: text('session_id'),
  cwd: text('workspace', 'current_dir') ?? text('cwd'),
  model: text('model', 'display_name') ?? text('model', 'id'),
  modelId: text('model', 'id'),
  cacheLifetime: is('1h', 'prompt_cache', 'ttl') ? '1h' : '5m',
  contextPercent: number('context_window', 'used_percentage'),
  // Despite its name, this is the size of the last request.
  contextTokens: number('context_window', 'total_input_tokens'),
  cacheCold: is(false, 'prompt_cache', 'warm') && is(true, 'prompt_cache', 'caching_observed'),
  fiveHourPercent: number('rate_limits', 'five_hour', 'used_percentage'),
  sevenDayPercent: number('rate_limits', 'seven_day', 'used_percentage'),
}));
