package host_test

const bareEchoVariable = "BIOTOPE_BARE_ECHO"

// bareEcho has nothing to do: Windows's transport has no shared memory to compare with.
func bareEcho() {}
