from autograder.doors import install

c = get_config()  # noqa: F821 (nbgrader provides it)

c.CourseDirectory.course_id = "judging-models"

# nbgrader's own commands and formgrader's buttons use the same repair, sandbox and feedback as `autograder`.
install(c)
