"""Asking about one sentence, through OpenAI's client, which waits and tries again when a server is busy."""

import asyncio
import logging
import os
from typing import Any, NamedTuple

import openai

from frus_threats.errors import FrusError, TemporaryError
from frus_threats.labels.constructs import Construct
from frus_threats.llm.endpoint import Endpoint
from frus_threats.llm.prompt import RESPONSE_FORMAT, messages, read_label

RETRIES = 4
# The longest that the client waits when a server asks it to.
LONGEST_PAUSE_SECONDS = 120
# Not every server takes each of these. One that is refused by name is left out from then on.
# The tokens leave a model room to reason, and bound what a runaway reply costs.
OPTIONS = {"response_format": RESPONSE_FORMAT, "temperature": 0, "max_completion_tokens": 4096}


class Reply(NamedTuple):
    value: int | None
    # Why there is no value.
    fault: str = ""
    # False if the model never replied, so that the sentence is worth sending again.
    is_final: bool = True


class Client:
    def __init__(self, endpoint: Endpoint, construct: Construct, timeout: float) -> None:
        self._endpoint, self._construct, self._timeout = endpoint, construct, timeout
        self._options: dict[str, Any] = dict(OPTIONS)
        # These would log each request, and at their most verbose what the server says of the key.
        for library in ("openai", "httpx2", "httpcore2"):
            logging.getLogger(library).setLevel(logging.WARNING)
        # The client would pass the user's OpenAI account on to whichever server this is.
        account = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
        try:
            self._openai = openai.AsyncOpenAI(
                base_url=endpoint.url,
                api_key=endpoint.key or "none",
                timeout=timeout,
                max_retries=RETRIES,
                # The text goes to the address that the user was shown, and to no other.
                http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=not endpoint.is_local),
            )
        finally:
            os.environ.update(account)

    async def close(self) -> None:
        await self._openai.close()

    async def ask(self, sentence: str) -> Reply | FrusError:
        """An error is one that other sentences would meet too.

        It is returned, since one that was raised here would carry the server's own words, and perhaps the key.
        """
        options = dict(self._options)
        try:
            # The client's timeout is for silence, and would let a reply trickle in for ever.
            async with asyncio.timeout((RETRIES + 1) * self._timeout + RETRIES * LONGEST_PAUSE_SECONDS):
                completion = await self._openai.chat.completions.create(
                    model=self._endpoint.model, messages=messages(self._construct, sentence), **options
                )
        except openai.APITimeoutError, TimeoutError:
            return Reply(None, f"no reply in {self._timeout:g} seconds", is_final=False)
        except openai.APIConnectionError as error:
            cause = self._endpoint.quoted(error.__cause__ or error)
            return TemporaryError(f"{self._endpoint.url} cannot be reached: {cause}")
        except openai.APIStatusError as error:
            # An error may quote the sentence, which must not change the options.
            unwanted = [name for name in options if name in error.message and name not in sentence]
            if not unwanted or error.status_code not in (400, 422):
                return self._from_status(error)
            self._options.pop(unwanted[0], None)
            return await self.ask(sentence)
        except openai.OpenAIError, ValueError:
            completion = None
        return _from_completion(completion)

    def _from_status(self, error: openai.APIStatusError) -> Reply | FrusError:
        status, url = error.status_code, self._endpoint.url
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = f"HTTP {status}: {self._endpoint.quoted(body or 'no reason given')}"
        if error.code == "content_filter":
            return Reply(None, "refused")
        if status in (401, 403):
            return FrusError(f"{url} did not accept FRUS_LLM_KEY. {said}")
        if status in (402, 429):
            return TemporaryError(f"{url} takes no more requests for now. {said}")
        if status in (404, 405) or status < 400:
            return FrusError(f"Check FRUS_LLM_MODEL, and FRUS_LLM_URL, which usually ends in /v1. {url} gave {said}")
        return Reply(None, said, is_final=False)


def _from_completion(completion: Any) -> Reply:
    """The client does not check the shape of what comes back."""
    try:
        choice = completion.choices[0]
        content, refusal, ending = choice.message.content, choice.message.refusal, choice.finish_reason
    except AttributeError, LookupError, TypeError:
        return Reply(None, "the reply is no chat completion", is_final=False)
    if refusal or ending == "content_filter":
        return Reply(None, "refused")
    if (value := read_label(content)) is None:
        return Reply(None, "cut off before an answer" if ending == "length" else "not a valid answer")
    return Reply(value)
