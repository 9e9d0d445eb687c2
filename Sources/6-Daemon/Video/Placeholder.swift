// Remove this file when the module has its first source file.
