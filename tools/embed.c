/* Writes the C source of base/embedded.h's table. usage: embed FILE... (in sorted order) */
#include <stdio.h>

static int write_bytes(int index, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return 1;
    }
    printf("static const unsigned char file%d[] = {", index);
    for (int c, count = 0; (c = getc(file)) != EOF; count++)
        printf("%s%d,", count % 32 ? "" : "\n", c);
    puts("0};");
    return ferror(file) | fclose(file);
}

int main(int argc, char **argv)
{
    puts("#include \"base/embedded.h\"");
    for (int i = 1; i < argc; i++)
        if (write_bytes(i, argv[i]))
            return 1;
    puts("const struct embedded_file embedded_files[] = {");
    for (int i = 1; i < argc; i++)
        printf("{\"%s\", {(const char *)file%d, sizeof file%d - 1}},\n", argv[i], i, i);
    printf("};\nconst size_t embedded_file_count = %d;\n", argc - 1);
    return fflush(stdout) != 0;
}
