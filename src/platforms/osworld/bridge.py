"""Runs beside OSWorld, whose reset and evaluation exist only in Python."""
env = None


def reset(options: dict, task: dict) -> str:
    global env
    if env is None:
        from desktop_env.desktop_env import DesktopEnv

        env = DesktopEnv(**{"action_space": "pyautogui", "require_a11y_tree": False, **options})
    else:
        # Input that came from outside never marks the machine as used, and an unused one is not reverted.
        env.is_environment_used = True
    env.reset(task_config=task)
    return f"http://{env.vm_ip}:{env.server_port}"


def evaluate(gave_up: bool) -> float:
    if gave_up:
        env.step("FAIL")
    return float(env.evaluate())


try:
    serve(reset, evaluate)
finally:
    if env is not None:
        env.close()
