// Encodes and decodes the start of the WAV file argv[1], argv[2] frames in each of two modes.
//
// The project's own programs need libogg, and give each stream a random serial number.
#include <speex/speex.h>
#include <stdio.h>
#include <stdlib.h>

enum { kHeaderBytes = 44, kLargestFrame = 640 };

// Mixes stereo down to mono, and starts over at the end of the file.
static void read_frame(FILE* file, spx_int16_t* frame, int size) {
  spx_int16_t stereo[kLargestFrame][2];
  if (fread(stereo, sizeof *stereo, size, file) != (size_t)size) {
    fseek(file, kHeaderBytes, SEEK_SET);
    if (fread(stereo, sizeof *stereo, size, file) != (size_t)size) exit(1);
  }
  for (int i = 0; i < size; ++i) frame[i] = (stereo[i][0] + stereo[i][1]) / 2;
}

static void round_trip(FILE* file, int frames, const SpeexMode* mode, int variable_rate) {
  void* encoder = speex_encoder_init(mode);
  void* decoder = speex_decoder_init(mode);
  int size;
  speex_encoder_ctl(encoder, SPEEX_SET_VBR, &variable_rate);
  speex_encoder_ctl(encoder, SPEEX_GET_FRAME_SIZE, &size);
  SpeexBits bits;
  speex_bits_init(&bits);
  fseek(file, kHeaderBytes, SEEK_SET);
  for (; frames > 0; --frames) {
    spx_int16_t frame[kLargestFrame];
    char packet[256];
    read_frame(file, frame, size);
    speex_bits_reset(&bits);
    speex_encode_int(encoder, frame, &bits);
    speex_bits_read_from(&bits, packet, speex_bits_write(&bits, packet, sizeof packet));
    if (speex_decode_int(decoder, &bits, frame) != 0) exit(1);
    fwrite(frame, sizeof *frame, size, stdout);
  }
  speex_bits_destroy(&bits);
  speex_decoder_destroy(decoder);
  speex_encoder_destroy(encoder);
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  FILE* file = fopen(argv[1], "rb");
  if (file == NULL) return 1;
  round_trip(file, atoi(argv[2]), &speex_nb_mode, 0);
  round_trip(file, atoi(argv[2]), &speex_wb_mode, 1);
  fclose(file);
}
