from hypothesis import HealthCheck, settings

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
settings.register_profile("deep", max_examples=3000, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("quick")
