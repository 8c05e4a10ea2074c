"""aclnn on the CPU. It checks cases, goldens and calls, and says nothing about a real kernel."""
