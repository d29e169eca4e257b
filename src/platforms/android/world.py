"""Runs beside AndroidWorld, whose tasks exist only in Python."""
from android_world import registry, suite_utils
from android_world.env import adb_utils, env_launcher

TASKS = registry.TaskRegistry().get_registry(registry.TaskRegistry.ANDROID_WORLD_FAMILY)
env = task = None


def names() -> list[str]:
    return sorted(TASKS)


def reset(options: dict, name: str, seed: int, index: int) -> dict:
    global env, task
    if env is None:
        env = env_launcher.load_and_setup_env(**options)
    tear_down()
    # Made afresh, with the same values: some tasks change their own as they are set up.
    task = suite_utils.create_suite({name: TASKS[name]}, index + 1, seed, env=env)[name][index]
    task.initialize_task(env)
    env.reset(go_home=task.start_on_home_screen)
    packages = adb_utils.get_all_package_names(env.controller)
    return {"goal": task.goal, "apps": list(task.app_names), "packages": packages}


def score(answer: str) -> float:
    # What AndroidWorld's own "answer" action sets. That action also passes the text to the device's shell.
    env.interaction_cache = answer
    return float(task.is_successful(env))


def tear_down() -> None:
    global task
    ending, task = task, None
    if ending is not None and ending.initialized:
        ending.tear_down(env)


try:
    serve(names, reset, score)
    tear_down()
finally:
    if env is not None:
        env.close()
