"""What tokens cost, from the list prices that the genai-prices package ships with."""

from contextlib import suppress
from typing import Any

from .conversation import Usage
from .endpoint import Endpoint, check_installed


def price(endpoint: Endpoint, usage: Usage) -> float | None:
    """US dollars for one request of this size, or None if the model has no known price.

    It makes no request and needs no key. Long requests may cost more for each token, so price one
    request and multiply. Raises `ModelError` if the `models` extra is missing.
    """
    check_installed(endpoint)
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cached_tokens,
        output_tokens=usage.output_tokens,
    )
    return list_price(endpoint, endpoint.name, tokens)


def list_price(endpoint: Endpoint, model: str, tokens: Any) -> float | None:
    """The price at the `base_url`'s provider if that is a known one, and else at the API's."""
    from genai_prices import calc_price

    if endpoint.api == "ollama":
        return None
    if endpoint.base_url:
        with suppress(LookupError):
            return float(calc_price(tokens, model, provider_api_url=endpoint.base_url).total_price)
    with suppress(LookupError):
        provider = endpoint.api.removesuffix("-responses")
        return float(calc_price(tokens, model, provider_id=provider).total_price)
    return None
