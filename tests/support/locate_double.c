/* Stands in for locate-anything.cpp: its C interface (-DABI=1, 2 or 3), its command line (-DCLI)
 * and its habits when it fails. The "model" finds rectangles of pure red, green or blue.
 *
 * The model file starts with GGUF and may hold options:
 *   gpu            take LA_DEVICE, where a CPU build would fall back
 *   limit=N        run out of memory above N pixels; with abort, die of it as CUDA builds do
 *   delay=N        take N ms for each prompt
 *   forgetful      answer only the first label of a joined prompt
 * Words in a description: sliver, verbose, crash, hang, throw, anything (always gets a box).
 * Each call is appended to the file <model>.log. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char options[256], log[1024], device[32];
    const char *error;
    unsigned char *rgb;
    int width, height, broken, count;
} Context;

static int has(const char *text, const char *word) { return strstr(text, word) != NULL; }

static int number(Context *c, const char *name) {
    const char *at = strstr(c->options, name);
    return at ? atoi(at + strlen(name)) : 0;
}

static void record(Context *c, const char *call, int tokens, const char *prompt) {
    FILE *log = fopen(c->log, "a");
    fprintf(log, "%s\t%s\t%d\t%d\t%d\t%s\n", call, c->device, c->width, c->height, tokens, prompt);
    fclose(log);
}

int la_capi_abi_version(void) { return ABI; }
const char *la_capi_last_error(Context *c) { return c->error ? c->error : ""; }
void la_capi_free_string(char *text) { free(text); }

Context *la_capi_load(const char *path, int threads) {
    Context *c = calloc(1, sizeof *c);
    FILE *model = fopen(path, "rb");
    if (!model || fread(c->options, 1, 255, model) < 4 || strncmp(c->options, "GGUF", 4)) {
        fprintf(stderr, "[la] gguf_init_from_file failed: %s\n", path);
        return NULL;
    }
    fclose(model);
    snprintf(c->log, sizeof c->log, "%s.log", path);
    const char *wanted = getenv("LA_DEVICE");
    if (!wanted && has(c->options, "gpu")) wanted = "CUDA0";
    strcpy(c->device, "cpu");
    if (wanted && strcmp(wanted, "cpu") && has(c->options, "gpu")) {
        snprintf(c->device, sizeof c->device, "%s", wanted);
        fprintf(stderr, "[la] la::Backend using device: %s\n", wanted);
    } else if (wanted && strcmp(wanted, "cpu")) {
        fprintf(stderr, "[la] la::Backend: LA_DEVICE=%s not found; falling back to CPU\n", wanted);
    }
#ifndef CLI
    puts("a library may print to standard output");
    fflush(stdout);
#endif
    record(c, "load", 0, "");
    return c;
}

/* 0 when the image was encoded. */
static int encode(Context *c, const unsigned char *rgb, int width, int height) {
    if (c->broken) abort();
    c->width = width, c->height = height;
    record(c, "encode", 0, "");
    if (number(c, "limit=") && width * height > number(c, "limit=")) {
        if (has(c->options, "abort")) {
            fprintf(stderr, "CUDA error: out of memory\n");
            abort();
        }
        fprintf(stderr, "[la] Backend::compute: ggml_gallocr_alloc_graph failed\n");
        return c->broken = 1;
    }
    free(c->rgb);
    c->rgb = memcpy(malloc(width * height * 3), rgb, width * height * 3);
    return 0;
}

static int encode_ppm(Context *c, const unsigned char *bytes, size_t size) {
    int width, height;
    if (sscanf((const char *)bytes, "P6 %d %d", &width, &height) != 2) return 1;
    return encode(c, bytes + size - width * height * 3, width, height);
}

static int encode_file(Context *c, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return 1;
    unsigned char *bytes = calloc(1, 32 << 20);
    int status = encode_ppm(c, bytes, fread(bytes, 1, 32 << 20, file));
    free(bytes);
    fclose(file);
    return status;
}

static void add_box(Context *c, char *out, const char *label, int x1, int y1, int x2, int y2) {
    double across = (c->width + 27) / 28 * 28.0 / c->width;
    double down = (c->height + 27) / 28 * 28.0 / c->height;
    out += strlen(out);
    out += sprintf(out, "%s{\"label\":\"", c->count++ ? "," : "");
    for (; *label; *out++ = *label++) {
#ifndef CLI
        if (*label == '"' || *label == '\\') *out++ = '\\';
#endif
    }
    sprintf(out, "\",\"box\":[%.3f,%.3f,%.3f,%.3f]}", x1 * across, y1 * down, x2 * across, y2 * down);
}

static int is(Context *c, int x, int y, int channel) {
    if (x < 0 || y < 0 || x >= c->width || y >= c->height) return 0;
    unsigned char *p = c->rgb + (y * c->width + x) * 3;
    return p[channel] > 200 && p[(channel + 1) % 3] < 128 && p[(channel + 2) % 3] < 128;
}

static void find(Context *c, char *out, const char *label) {
    int channel = has(label, "red") ? 0 : has(label, "green") ? 1 : has(label, "blue") ? 2 : -1;
    if (has(label, "anything")) add_box(c, out, label, 10, 10, 60, 40);
    for (int y = 0; channel >= 0 && y < c->height; y++) {
        for (int x = 0; x < c->width; x++) {
            /* A shrunk rectangle has soft corners, so it is measured two pixels in. */
            if (!is(c, x, y, channel) || is(c, x - 1, y, channel) || is(c, x, y - 1, channel) ||
                is(c, x + 2, y - 1, channel) || c->count > 20) continue;
            int right = x + 2, bottom = y + 2;
            while (is(c, right, y + 2, channel)) right++;
            while (is(c, x + 2, bottom, channel)) bottom++;
            add_box(c, out, label, x, y, right, bottom);
            if (has(label, "sliver")) {
                add_box(c, out, label, x + 1, y, right, bottom);
                add_box(c, out, label, 0, 0, c->width, 1);
                add_box(c, out, label, 5, 5, 5, 5);
            }
        }
    }
}

static char *answer(Context *c, int encoded, const char *prompt, int tokens) {
    record(c, "prompt", tokens, prompt);
    usleep(number(c, "delay=") * 1000);
    if (has(prompt, "crash") || has(prompt, "<IMG_CONTEXT>")) abort();
    while (has(prompt, "hang")) sleep(1);
    c->error = has(prompt, "throw") ? "vector::at" : NULL;
    if (c->error) return NULL;
    char *out = strcpy(malloc(1 << 18), "{\"detections\":["), *labels = strdup(strchr(prompt, ':') + 2);
    labels[strlen(labels) - 1] = c->count = 0;
    if (has(prompt, "verbose") && tokens < 256) encoded = 0;
    for (char *label = labels, *next; encoded && label; label = next) {
        if ((next = strstr(label, "</c>"))) *next = 0, next += 4;
        find(c, out, label);
        if (has(c->options, "forgetful")) break;
    }
    free(labels);
    return strcat(out, "]}");
}

#if ABI == 1
char *la_capi_locate_buffer(Context *c, const unsigned char *bytes, size_t size,
                            const char *prompt, int mode) {
    return answer(c, !encode_ppm(c, bytes, size), prompt, 256);
}
#else
int la_capi_prepare_path(Context *c, const char *path) { return encode_file(c, path); }
void la_capi_clear_prepared(Context *c) { free(c->rgb), c->rgb = NULL; }

char *la_capi_locate_prepared_ex(Context *c, const char *prompt, int mode, int tokens) {
    return answer(c, c->rgb != NULL, prompt, tokens);
}

int la_capi_get_last_timings(Context *c, double *out) {
    for (int phase = 0; phase < 8; phase++) out[phase] = phase + 1;
    return 0;
}
#endif

#if ABI == 3
int la_capi_prepare_rgb(Context *c, const unsigned char *rgb, int width, int height, int stride) {
    return stride != width * 3 || encode(c, rgb, width, height);
}
#endif

#ifdef CLI
static const char *option(char **argv, const char *name) {
    while (strcmp(*argv++, name)) {}
    return *argv;
}

int main(int argc, char **argv) {
    Context *c = la_capi_load(option(argv, "--model"), 0);
    if (!c || !strcmp(argv[1], "info")) return !c;
    int encoded = !encode_file(c, option(argv, "--input"));
    char *text = answer(c, encoded, option(argv, "--prompt"), 256);
    if (!text) return 1;
    puts(text);
    fprintf(stderr, "%d detections\n", c->count);
    return 0;
}
#endif
