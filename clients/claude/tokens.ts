import { countTokens, type Tokens } from '../../hooks/billing/request.ts';
import { asCount, asFields } from '../../hooks/values.ts';

/** The vendor's counts, as a transcript logs them and as the hooks module is given them. */
export function tokensOf(logged: unknown): Tokens {
  const usage = asFields(logged);
  const written = asFields(usage.cache_creation);
  const cacheWrite1h = asCount(written.ephemeral_1h_input_tokens);
  return countTokens({
    input: usage.input_tokens,
    cacheWrite: usage.cache_creation_input_tokens ?? asCount(written.ephemeral_5m_input_tokens) + cacheWrite1h,
    cacheWrite1h,
    cacheRead: usage.cache_read_input_tokens,
    output: usage.output_tokens,
  });
}
