"""Hand-written aclnn functions: built against cpp/op_api, and run as the launches that they ask for."""
