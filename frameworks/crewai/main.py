"""The CrewAI worker. docs/frameworks.md describes what it reads and writes."""

import os

from host import Host

# CrewAI reads these as it is imported.
QUIET = {
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_DISABLE_TRACKING": "true",
    "OTEL_SDK_DISABLED": "true",
    "CREWAI_TRACING_ENABLED": "false",
    "CREWAI_DISABLE_VERSION_CHECK": "true",
    # The one variable that stops it from collecting a trace of a user's first run.
    "CREWAI_TESTING": "true",
    # It would search upwards for a .env file, and find the project's keys.
    "PYTHON_DOTENV_DISABLED": "true",
    # Keeps it away from the settings of the user's own CrewAI projects.
    "CREWAI_STORAGE_DIR": "mustfail",
}


def main() -> None:
    host = Host()
    os.environ.update(QUIET)
    from adapter import run

    host.serve(run)


if __name__ == "__main__":
    main()
