from tests.projects import config, problems, project, workspace, write  # noqa: F401
