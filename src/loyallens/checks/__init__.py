"""Quality gates, and other published methods. None of them decides the verdict."""
