"""MiniWoB++ tasks, judged by the reward that each page gives."""
