"""What Prometheus is told."""

from collections.abc import Callable, Iterator, Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

MEDIA_TYPE = "text/plain; version=0.0.4"
SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter("luchs_http_requests", "Requests answered.", ["route", "status"], registry=registry)
        self._seconds = Histogram(
            "luchs_http_request_seconds", "Time to answer a request.", ["route"], buckets=SECONDS, registry=registry
        )

    def gauge(self, name: str, meaning: str, value: Callable[[], float]) -> None:
        Gauge(name, meaning, registry=self._registry).set_function(value)

    def gauges(self, name: str, meaning: str, label: str, values: Callable[[], Mapping[str, float]]) -> None:
        """One for each value of the label, all from one call."""

        class Gauges(Collector):
            def collect(self) -> Iterator[GaugeMetricFamily]:
                family = GaugeMetricFamily(name, meaning, labels=[label])
                for labelled, value in values().items():
                    family.add_metric([labelled], value)
                yield family

        self._registry.register(Gauges())

    def record(self, route: str, status: int, seconds: float) -> None:
        """`route` must come from a fixed set, never from the request: each value is a series for good."""
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def exposition(self) -> bytes:
        return generate_latest(self._registry)
